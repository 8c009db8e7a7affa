#include "net/layer.h"

#include <string.h>

void tacet_layer_load(TacetLayer* self, const TacetStoredLayer* stored,
                      const TacetRanking* ranking) {
    memset(self, 0, sizeof *self);
    memcpy(&self->ranking, ranking, sizeof *ranking);
    for (size_t group = 0; group < TACET_GROUPS; ++group) {
        const int16_t(*rows)[TACET_NEURONS] = stored->weights + group * TACET_GROUP_SIZE;
        for (size_t pair = 0; pair < TACET_NEURONS / 2; ++pair) {
            const size_t first = ranking->inputs[group][2 * pair];
            const size_t second = ranking->inputs[group][2 * pair + 1];
            for (size_t member = 0; member < TACET_GROUP_SIZE; ++member) {
                self->weights[group][pair][member][0] = rows[member][first];
                self->weights[group][pair][member][1] = rows[member][second];
            }
        }
    }
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            self->biases[neuron][tile] = stored->biases[tile][neuron];
        }
    }
}
