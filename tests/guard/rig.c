#include "rig.h"

#include "net/ranking.h"

#include <math.h>
#include <stdlib.h>

static void* allocate(size_t count, size_t size) {
    void* memory = tacet_allocate(count, size);
    if (!memory) {
        abort();
    }
    return memory;
}

TacetCpu rig_best_cpu(void) {
    TacetCpu best = TACET_CPU_BEST;
    tacet_cpu_resolve(&best);
    return best;
}

const char* rig_cpu_name(TacetCpu cpu) {
    return (const char*[]){"best", "baseline", "avx2", "avx512"}[cpu];
}

static int16_t draw_weight(TacetRandom* random, float spread) {
    const float limit = TACET_GRID_LIMIT;
    return (int16_t)fminf(fmaxf(spread * tacet_random_normal(random), -limit), limit);
}

static void draw_layer(TacetStoredLayer* layer, TacetRandom* random) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const bool dead = tacet_random_chance(random, 0.05F);
        const float spread = dead ? 0 : exp2f(tacet_random_between(random, 1, 8));
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            layer->weights[neuron][input] = draw_weight(random, spread);
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            layer->biases[tile][neuron] = draw_weight(random, spread);
        }
    }
}

TacetModel* rig_model(unsigned networks, uint64_t seed) {
    TacetModel* model = allocate(1, sizeof *model);
    TacetRandom random = {seed};
    model->networks = networks;
    for (size_t stage = 0; stage < networks; ++stage) {
        for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
            draw_layer(&model->layers[stage][layer], &random);
            tacet_rank_layer(&model->layers[stage][layer], &model->rankings[stage][layer]);
        }
    }
    return model;
}

Rig* rig_new(TacetSetup setup) {
    Rig* self = allocate(1, sizeof *self);
    for (size_t i = 0; i < TACET_MODEL_COUNT; ++i) {
        self->models[i] = rig_model(i == TACET_MODEL_DEEP ? TACET_MAX_NETWORKS : 1, i);
    }
    if (setup.model) {
        *self->models[0] = *setup.model;
    }
    tacet_cpu_resolve(&setup.cpu);
    self->guard = tacet_guard_new((const TacetModel**)self->models, TACET_MODEL_COUNT, &setup);
    if (!self->guard) {
        abort();
    }
    for (size_t i = 0; i < TACET_MODEL_COUNT; ++i) {
        const TacetChain* chain = tacet_guard_chain(self->guard, i);
        self->originals[i] = allocate(chain->count, sizeof(TacetStore));
        memcpy(self->originals[i], chain->stores, chain->count * sizeof(TacetStore));
    }
    TacetRandom random = {1};
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            self->inputs.at[neuron][tile] = tacet_random_between(&random, -1, 1);
        }
    }
    self->request = (TacetGuardRequest){.mode = TACET_GUARD_REPAIR, .starting = true};
    rig_choose(self, TACET_MODEL_VOICE);
    return self;
}

void rig_free(Rig* self) {
    tacet_guard_free(self->guard);
    for (size_t i = 0; i < TACET_MODEL_COUNT; ++i) {
        free(self->models[i]);
        free(self->originals[i]);
    }
    free(self);
}

void rig_choose(Rig* self, size_t model) {
    self->request.model = model;
    self->request.effort = (TacetEffort){self->models[model]->networks, TACET_FULL_LEVEL};
}

TacetWeightsState rig_hop(Rig* self) {
    TacetWeightsState state = tacet_guard_step(self->guard, &self->request);
    self->request.starting = false;
    const unsigned layers = self->request.effort.networks * TACET_LAYERS;
    for (unsigned i = 0; i < layers && state == TACET_WEIGHTS_READY; ++i) {
        if (!tacet_guard_matmul(self->guard, i / TACET_LAYERS, i % TACET_LAYERS, &self->inputs,
                                &self->sums[i])) {
            state = TACET_WEIGHTS_BUSY;
        }
    }
    return state;
}

size_t rig_settle(Rig* self) {
    const TacetChain* chain = tacet_guard_chain(self->guard, self->request.model);
    size_t missed = 0;
    do {
        missed += rig_hop(self) != TACET_WEIGHTS_READY;
    } while (tacet_chain_is_damaged(chain, chain->count, TACET_LAYER_SUSPECT));
    return missed;
}

TacetStore* rig_stores(const Rig* self) {
    return tacet_guard_chain(self->guard, self->request.model)->stores;
}

bool rig_pristine(const Rig* self) {
    const TacetChain* chain = tacet_guard_chain(self->guard, self->request.model);
    return memcmp((const void*)chain->stores, (const void*)self->originals[self->request.model],
                  chain->count * sizeof(TacetStore)) == 0;
}
