#include "dense.h"

#include "base/vector.h"

// Twelve running sums, as in the engine's kernel: enough to keep the multipliers busy.
enum { GROUPS = 2, SUMS = GROUPS * TACET_GROUP_SIZE };

static void run(const TacetLayer* layer, const TacetKept* kept __attribute__((unused)),
                const TacetActivity* inputs, TacetActivity* out) {
    for (size_t first = 0; first < TACET_NEURONS; first += SUMS) {
        const size_t group = first / TACET_GROUP_SIZE;
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            Vec sums[SUMS];
            UNROLLED for (size_t sum = 0; sum < SUMS; ++sum) {
                sums[sum] = vec_load(&layer->biases[first + sum][tile]);
            }
            for (size_t input = 0; input < TACET_NEURONS; ++input) {
                const Vec values = vec_load(&inputs->at[input][tile]);
                UNROLLED for (size_t sum = 0; sum < SUMS; ++sum) {
                    sums[sum] += values * layer->weights[group + sum / TACET_GROUP_SIZE][input]
                                                        [sum % TACET_GROUP_SIZE];
                }
            }
            UNROLLED for (size_t sum = 0; sum < SUMS; ++sum) {
                vec_store(&out->at[first + sum][tile], sums[sum]);
            }
        }
    }
}

const TacetConnectKernel TACET_FOR_CPU(dense) = {run};
