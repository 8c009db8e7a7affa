#include "guard/guard.h"

#include "net/connect.h"

#include <stdlib.h>

struct TacetGuard {
    const TacetConnectKernel* connect;
    TacetGuardRequest request;
    TacetLayer layers[TACET_MODEL_COUNT][TACET_MAX_STAGES][TACET_LAYERS];
    TacetRanking rankings[TACET_MODEL_COUNT][TACET_MAX_STAGES][TACET_LAYERS];
};

TacetGuard* tacet_guard_new(const TacetModel* const* models, size_t count,
                            const TacetSetup* setup) {
    TacetGuard* self = tacet_allocate(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->connect = TACET_CHOOSE(tacet_connect, setup->cpu);
    for (size_t model = 0; model < count; ++model) {
        for (size_t stage = 0; stage < models[model]->stages; ++stage) {
            for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
                self->rankings[model][stage][layer] = models[model]->rankings[stage][layer];
                tacet_layer_load(&self->layers[model][stage][layer],
                                 &models[model]->layers[stage][layer],
                                 &models[model]->rankings[stage][layer]);
            }
        }
    }
    return self;
}

void tacet_guard_free(TacetGuard* self) {
    free(self);
}

TacetWeightsState tacet_guard_step(TacetGuard* self, const TacetGuardRequest* request) {
    self->request = *request;
    return TACET_WEIGHTS_READY;
}

bool tacet_guard_connect(TacetGuard* self, unsigned stage, unsigned layer,
                         const TacetActivity* inputs, TacetActivity* sums) {
    const size_t model = self->request.model;
    const unsigned level = tacet_stage_level(self->request.effort, stage);
    self->connect->run(&self->layers[model][stage][layer],
                       &self->rankings[model][stage][layer].kept[level], inputs, sums);
    return true;
}

void tacet_guard_inject(TacetGuard* self, TacetFaultKind kind, float chance) {
    (void)self, (void)kind, (void)chance;
}

float tacet_guard_meter(const TacetGuard* self, TacetMeter meter) {
    (void)self, (void)meter;
    return 0;
}
