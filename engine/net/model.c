#include "net/model.h"

#include "net/ranking.h"

#include <math.h>
#include <stdlib.h>

TacetModel* tacet_model_new(TacetShape shape) {
    TacetModel* self = calloc(1, sizeof *self + shape.networks * sizeof *self->networks);
    if (self) {
        self->version = TACET_MODEL_VERSION;
        self->shape = shape;
    }
    return self;
}

static float power_of(int16_t hundredths_db) {
    return powf(10, 1e-3F * (float)hundredths_db);
}

/// Version 1 measured the whole error at every budget. The differences of those are noisy, so none
/// is believed below this share of the whole, which falls to nothing as the connections grow.
static const float version_1_noise = 0.06F;

static void derive_errors(TacetModel* self, size_t row) {
    const int16_t* table = self->table[row];
    const size_t columns_a_share = self->version == 1 ? self->shape.networks : 1;
    TacetErrorRow* errors = &self->errors[row];
    errors->whole = power_of(table[TACET_FULL_LEVEL * columns_a_share - 1]);
    errors->added[TACET_FULL_LEVEL] = 0;
    for (size_t share = TACET_FULL_LEVEL - 1; share > 0; --share) {
        float added = power_of(table[share * columns_a_share - 1]);
        if (self->version == 1) {
            const float pruned = 1 - (float)share / TACET_FULL_LEVEL;
            added = fmaxf(added - errors->whole, version_1_noise * pruned * errors->whole);
        }
        errors->added[share] = fmaxf(added, errors->added[share + 1]);
    }
}

void tacet_model_derive(TacetModel* self) {
    for (size_t index = 0; index < self->shape.networks; ++index) {
        TacetStoredNetwork* network = &self->networks[index];
        for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
            tacet_rank_layer(&network->layers[layer], &network->rankings[layer]);
        }
    }
    for (size_t row = 0; row < TACET_TABLE_ROWS; ++row) {
        derive_errors(self, row);
    }
}

void tacet_model_free(TacetModel* self) {
    free(self);
}

size_t tacet_model_connections(const TacetModel* self) {
    return (size_t)self->shape.networks * TACET_CONNECTIONS;
}

unsigned tacet_model_networks(const TacetModel* self) {
    return self->shape.networks;
}

TacetPurpose tacet_model_purpose(const TacetModel* self) {
    return self->shape.purpose;
}

size_t tacet_model_latency(const TacetModel* self, double rate_hz) {
    return tacet_transform_latency(self->shape.transform, rate_hz);
}
