#include "train/gradient.h"

#include <math.h>
#include <string.h>

static void round_row(const float* values, int16_t* stored) {
    for (size_t i = 0; i < TACET_NEURONS; ++i) {
        const long steps = lrintf(values[i] / TACET_GRID_STEP);
        stored[i] = (int16_t)(steps > TACET_GRID_LIMIT    ? TACET_GRID_LIMIT
                              : steps < -TACET_GRID_LIMIT ? -TACET_GRID_LIMIT
                                                          : steps);
    }
}

void tacet_layer_round(const TacetLayerValues* values, TacetStoredLayer* stored) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        round_row(values->weights[neuron], stored->weights[neuron]);
    }
    for (size_t tile = 0; tile < TACET_TILES; ++tile) {
        round_row(values->biases[tile], stored->biases[tile]);
    }
}

void tacet_layer_transpose(const TacetLayer* layer, const TacetKept* kept, TacetLayer* transposed) {
    memset(transposed, 0, sizeof *transposed);
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t rank = 0; rank < kept->bundles[group]; ++rank) {
            const size_t input = layer->inputs[group][rank];
            transposed->weights[input / TACET_GROUP_SIZE][neuron][input % TACET_GROUP_SIZE] =
                layer->weights[group][rank][neuron % TACET_GROUP_SIZE];
        }
        for (size_t other = 0; other < TACET_GROUPS; ++other) {
            transposed->inputs[other][neuron] = (uint8_t)neuron;
        }
    }
}

void tacet_gradient_prune(TacetLayerValues* gradient, const TacetLayer* layer,
                          const TacetKept* kept) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t rank = kept->bundles[group]; rank < TACET_NEURONS; ++rank) {
            gradient->weights[neuron][layer->inputs[group][rank]] = 0;
        }
    }
}
