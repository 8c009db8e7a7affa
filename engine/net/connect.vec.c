#include "net/connect.h"

#include "base/vector.h"

// Twelve running sums hide the multiply-add's latency and fit in sixteen registers. They are a
// group on two vectors of tiles or, where one vector holds every tile, on two bundles at a time.
enum {
    VECTORS = LANES == TACET_TILES ? 1 : 2,
    BUNDLES = 2 / VECTORS,
};

typedef struct {
    Vec at[VECTORS][TACET_GROUP_SIZE];
} GroupSums;

static inline void add_bundle(GroupSums* sums, const float* weights, const float* input) {
    for (size_t member = 0; member < TACET_GROUP_SIZE; ++member) {
        for (size_t v = 0; v < VECTORS; ++v) {
            sums->at[v][member] += vec_load(input + v * LANES) * weights[member];
        }
    }
}

static inline void run_group(const TacetLayer* layer, size_t group, size_t count, size_t tile,
                             const TacetActivity* inputs, TacetActivity* out) {
    const size_t first = group * TACET_GROUP_SIZE;
    const uint8_t* order = layer->inputs[group];
    GroupSums sums = {0};
    GroupSums others = {0};
    for (size_t member = 0; member < TACET_GROUP_SIZE; ++member) {
        for (size_t v = 0; v < VECTORS; ++v) {
            sums.at[v][member] = vec_load(&layer->biases[first + member][tile + v * LANES]);
        }
    }
    size_t rank = 0;
    for (; BUNDLES == 2 && rank + 1 < count; rank += 2) {
        add_bundle(&sums, layer->weights[group][rank], &inputs->at[order[rank] % TACET_ROWS][tile]);
        add_bundle(&others, layer->weights[group][rank + 1],
                   &inputs->at[order[rank + 1] % TACET_ROWS][tile]);
    }
    for (; rank < count; ++rank) {
        add_bundle(&sums, layer->weights[group][rank], &inputs->at[order[rank] % TACET_ROWS][tile]);
    }
    for (size_t member = 0; member < TACET_GROUP_SIZE; ++member) {
        for (size_t v = 0; v < VECTORS; ++v) {
            const Vec sum = sums.at[v][member];
            vec_store(&out->at[first + member][tile + v * LANES],
                      BUNDLES == 2 ? sum + others.at[v][member] : sum);
        }
    }
}

static void run(const TacetLayer* layer, const TacetKept* kept, const TacetActivity* inputs,
                TacetActivity* sums) {
    for (size_t group = 0; group < TACET_GROUPS; ++group) {
        for (size_t tile = 0; tile < TACET_TILES; tile += (size_t)VECTORS * LANES) {
            run_group(layer, group, kept->bundles[group], tile, inputs, sums);
        }
    }
}

const TacetConnectKernel TACET_FOR_CPU(tacet_connect) = {run};
