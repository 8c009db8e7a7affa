#include "net/model.h"

#include "net/ranking.h"

#include <stdlib.h>

void tacet_model_rank(TacetModel* self) {
    for (size_t stage = 0; stage < self->stages; ++stage) {
        for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
            tacet_rank_layer(&self->layers[stage][layer], &self->rankings[stage][layer]);
        }
    }
}

void tacet_model_free(TacetModel* self) {
    free(self);
}

size_t tacet_model_connections(const TacetModel* self) {
    return (size_t)self->stages * TACET_CONNECTIONS;
}

unsigned tacet_model_networks(const TacetModel* self) {
    return self->stages;
}
