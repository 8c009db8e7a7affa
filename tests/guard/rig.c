#include "rig.h"

#include "guard/loaded_model.h"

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

static TacetModel* model_new(TacetShape shape) {
    TacetModel* model = tacet_model_new(shape);
    if (!model) {
        abort();
    }
    return model;
}

TacetModel* rig_model(TacetShape shape, uint64_t seed) {
    TacetModel* model = model_new(shape);
    TacetRandom random = {seed};
    for (size_t network = 0; network < shape.networks; ++network) {
        for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
            draw_layer(&model->networks[network].layers[layer], &random);
        }
    }
    tacet_model_derive(model);
    return model;
}

static TacetModel* model_copy(const TacetModel* model) {
    return memcpy(model_new(model->shape), model,
                  sizeof *model + model->shape.networks * sizeof *model->networks);
}

static TacetStore* load_stores(const TacetModel* model, const TacetCoder* coder) {
    TacetLoadedModel loaded = {.model = model};
    loaded.chain.count = loaded.chain.unencoded = model->shape.networks * TACET_LAYERS;
    loaded.chain.stores = allocate(loaded.chain.count, sizeof(TacetStore));
    while (loaded.chain.unencoded > 0) {
        tacet_loaded_model_encode_next(&loaded, coder);
    }
    return loaded.chain.stores;
}

static size_t model_in(const Rig* self, TacetSlot slot) {
    return (const size_t[TACET_SLOTS]){self->chosen, TACET_MODEL_MUSIC, RIG_DETECTOR,
                                       RIG_DETECTOR}[slot];
}

Rig* rig_new(TacetSetup setup) {
    static const TacetShape shapes[RIG_MODELS] = {
        [TACET_MODEL_VOICE] = {1},
        [TACET_MODEL_DEEP] = {8, TACET_RESIDUAL},
        [TACET_MODEL_MUSIC] = {1},
        [TACET_MODEL_FINE] = {16, TACET_RESIDUAL, TACET_LONG_TRANSFORM},
        [RIG_DETECTOR] = {1, .purpose = TACET_DETECTS_MUSIC},
    };
    tacet_cpu_resolve(&setup.cpu);
    TacetCoder* coder = allocate(1, sizeof *coder);
    tacet_coder_init(coder, setup.cpu);
    Rig* self = allocate(1, sizeof *self);
    for (size_t i = 0; i < RIG_MODELS; ++i) {
        self->models[i] = i == 0 && setup.model ? model_copy(setup.model) : rig_model(shapes[i], i);
        self->originals[i] = load_stores(self->models[i], coder);
    }
    tacet_free(coder);
    const TacetModel* slots[TACET_SLOTS];
    for (TacetSlot slot = 0; slot < TACET_SLOTS; ++slot) {
        slots[slot] = self->models[model_in(self, slot)];
    }
    self->guard = tacet_guard_new(slots, TACET_SLOTS, TACET_MAX_NETWORKS, &setup);
    if (!self->guard) {
        abort();
    }
    TacetRandom random = {1};
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            // Where rounding to 16 bits changes nothing, so that `coded` sees the same inputs.
            self->inputs.at[neuron][tile] =
                roundf(TACET_INPUT_SCALE * tacet_random_between(&random, -1, 1)) /
                TACET_INPUT_SCALE;
        }
    }
    self->request = (TacetGuardRequest){.mode = TACET_GUARD_REPAIR, .starting = true};
    rig_choose(self, TACET_MODEL_VOICE);
    return self;
}

void rig_free(Rig* self) {
    tacet_guard_free(self->guard);
    for (size_t i = 0; i < RIG_MODELS; ++i) {
        tacet_model_free(self->models[i]);
        tacet_free(self->originals[i]);
    }
    tacet_free(self);
}

void rig_choose(Rig* self, size_t model) {
    self->chosen = model;
    self->request.model = self->models[model];
    self->request.effort = (TacetEffort){self->models[model]->shape.networks, TACET_FULL_LEVEL};
}

TacetWeightsState rig_run(Rig* self, TacetSlot slot) {
    TacetWeightsState state = tacet_guard_state(self->guard, slot);
    const TacetRunner runner = tacet_guard_runner(self->guard, slot);
    for (unsigned i = 0; i < runner.networks * TACET_LAYERS && state == TACET_WEIGHTS_READY; ++i) {
        if (!runner.matmul(runner.weights, i / TACET_LAYERS, i % TACET_LAYERS, &self->inputs,
                           &self->sums[i])) {
            state = TACET_WEIGHTS_BUSY;
        }
    }
    return state;
}

TacetWeightsState rig_hop(Rig* self) {
    tacet_guard_step(self->guard, &self->request);
    self->request.starting = false;
    return rig_run(self, TACET_MAIN_SLOT);
}

static bool has_upkeep(const Rig* self) {
    bool pending = tacet_guard_state(self->guard, TACET_MAIN_SLOT) == TACET_WEIGHTS_BUSY;
    for (TacetSlot slot = 0; slot < TACET_SLOTS; ++slot) {
        const TacetChain* chain = tacet_guard_chain(self->guard, slot);
        pending |= chain->is_damaged || chain->unencoded > 0;
    }
    return pending;
}

size_t rig_settle(Rig* self) {
    size_t missed = 0;
    do {
        missed += rig_hop(self) != TACET_WEIGHTS_READY;
    } while (has_upkeep(self));
    return missed;
}

TacetStore* rig_stores(const Rig* self, TacetSlot slot) {
    return tacet_guard_chain(self->guard, slot)->stores;
}

bool rig_pristine(const Rig* self) {
    bool same = true;
    for (TacetSlot slot = 0; slot < TACET_SLOTS; ++slot) {
        const TacetChain* chain = tacet_guard_chain(self->guard, slot);
        same &=
            memcmp((const void*)chain->stores, (const void*)self->originals[model_in(self, slot)],
                   chain->count * sizeof(TacetStore)) == 0;
    }
    return same;
}
