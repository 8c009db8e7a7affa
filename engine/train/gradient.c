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

void tacet_layer_transpose(const TacetLayer* layer, unsigned level, TacetLayer* transposed) {
    memset(transposed, 0, sizeof *transposed);
    memset(transposed->ranking.kept, TACET_NEURONS, sizeof transposed->ranking.kept);
    for (size_t group = 0; group < TACET_GROUPS; ++group) {
        for (size_t rank = 0; rank < layer->ranking.kept[level][group]; ++rank) {
            const size_t input = layer->ranking.inputs[group][rank];
            for (size_t member = 0; member < TACET_GROUP_SIZE; ++member) {
                const size_t neuron = group * TACET_GROUP_SIZE + member;
                transposed->weights[input / TACET_GROUP_SIZE][neuron / 2][input % TACET_GROUP_SIZE]
                                   [neuron % 2] = layer->weights[group][rank / 2][member][rank % 2];
            }
        }
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            transposed->ranking.inputs[group][neuron] = (uint8_t)neuron;
        }
    }
}

void tacet_gradient_prune(TacetLayerValues* gradient, const TacetLayerValues* before,
                          const TacetRanking* ranking, unsigned level) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t rank = ranking->kept[level][group]; rank < TACET_NEURONS; ++rank) {
            const size_t input = ranking->inputs[group][rank];
            gradient->weights[neuron][input] = before->weights[neuron][input];
        }
    }
}
