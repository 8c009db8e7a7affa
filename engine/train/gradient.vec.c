#include "train/gradient.h"

#include "base/vector.h"

// A block of running sums that fills the registers. Four inputs make four neighbouring weights.
enum { BLOCK_NEURONS = LANES == 16 ? 6 : 3, BLOCK_INPUTS = 4 };

/// Adds the total of each of four vectors to one of four neighbouring floats.
static inline void add_totals(const Vec* sums, float* totals) {
    const Vec low = vec_evens(sums[0], sums[1]) + vec_odds(sums[0], sums[1]);
    const Vec high = vec_evens(sums[2], sums[3]) + vec_odds(sums[2], sums[3]);
    Vec all = vec_evens(low, high) + vec_odds(low, high);
    for (int width = LANES; width > BLOCK_INPUTS; width /= 2) {
        all = vec_evens(all, all) + vec_odds(all, all);
    }
    for (size_t i = 0; i < BLOCK_INPUTS; ++i) {
        totals[i] += all[i];
    }
}

static inline void add_block(const TacetLayerTape* tapes, size_t count, size_t stride,
                             size_t neuron, size_t input, TacetLayerValues* gradient) {
    Vec sums[BLOCK_NEURONS][BLOCK_INPUTS] = {0};
    for (const TacetLayerTape* tape = tapes; count-- > 0; tape += stride) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            UNROLLED for (size_t n = 0; n < BLOCK_NEURONS; ++n) {
                UNROLLED for (size_t i = 0; i < BLOCK_INPUTS; ++i) {
                    sums[n][i] += vec_load(&tape->sums.at[neuron + n][tile]) *
                                  vec_load(&tape->inputs.at[input + i][tile]);
                }
            }
        }
    }
    UNROLLED for (size_t n = 0; n < BLOCK_NEURONS; ++n) {
        add_totals(sums[n], &gradient->weights[neuron + n][input]);
    }
}

static void add(const TacetLayerTape* tapes, size_t count, size_t stride,
                TacetLayerValues* gradient) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; neuron += BLOCK_NEURONS) {
        for (size_t input = 0; input < TACET_NEURONS; input += BLOCK_INPUTS) {
            add_block(tapes, count, stride, neuron, input, gradient);
        }
    }
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            Vec sum = vec_all(0);
            for (size_t run = 0; run < count; ++run) {
                sum += vec_load(&tapes[run * stride].sums.at[neuron][tile]);
            }
            for (size_t lane = 0; lane < LANES; ++lane) {
                gradient->biases[tile + lane][neuron] += sum[lane];
            }
        }
    }
}

const TacetGradientKernel TACET_FOR_CPU(tacet_gradient) = {add};
