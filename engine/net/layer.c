#include "net/layer.h"

#include <string.h>

void tacet_layer_load(TacetLayer* self, const TacetStoredLayer* stored,
                      const TacetRanking* ranking) {
    memcpy(self->inputs, ranking->inputs, sizeof self->inputs);
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t rank = 0; rank < TACET_NEURONS; ++rank) {
            self->weights[group][rank][neuron % TACET_GROUP_SIZE] =
                TACET_GRID_STEP * (float)stored->weights[neuron][ranking->inputs[group][rank]];
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            self->biases[neuron][tile] = TACET_GRID_STEP * (float)stored->biases[tile][neuron];
        }
    }
}
