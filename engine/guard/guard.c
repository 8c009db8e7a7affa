#include "guard/guard.h"

#include "guard/simulator.h"

enum { SIDE_SCRUB_HOPS = 4 }; ///< The side slots are scrubbed this many times more slowly.

typedef struct {
    TacetLoadedModel loaded;
    TacetEffort effort;
    TacetGuard* guard;
} Slot;

struct TacetGuard {
    TacetCoder coder;
    TacetRepair repair;
    Slot slots[TACET_SLOTS];
    size_t slot_count;
    TacetGuardRequest request;
    TacetSimulator simulator;
    bool offline;
    uint64_t hops;
    TacetStore stores[];
};

/// Loads one network, or with `at_once` all that are missing. Returns whether any was.
static bool load_some(TacetGuard* self, bool at_once) {
    bool loaded = false;
    for (Slot* slot = self->slots; slot < self->slots + self->slot_count; ++slot) {
        while (!tacet_loaded_model_is_whole(&slot->loaded) && (at_once || !loaded)) {
            if (!loaded) {
                tacet_coder_check(&self->coder);
            }
            tacet_loaded_model_load_next(&slot->loaded, &self->coder);
            loaded = true;
        }
    }
    return loaded;
}

TacetGuard* tacet_guard_new(const TacetModel* const* models, size_t slots, unsigned most_networks,
                            const TacetSetup* setup) {
    size_t starts[TACET_SLOTS + 1] = {0};
    for (size_t i = 0; i < slots; ++i) {
        const size_t networks = i == TACET_MAIN_SLOT ? most_networks : models[i]->shape.networks;
        starts[i + 1] = starts[i] + networks * TACET_LAYERS;
    }
    TacetGuard* self = tacet_allocate(1, sizeof *self + starts[slots] * sizeof(TacetStore));
    if (!self) {
        return NULL;
    }
    tacet_coder_init(&self->coder, setup->cpu);
    self->slot_count = slots;
    self->request.mode = TACET_GUARD_REPAIR;
    self->offline = setup->offline;
    self->simulator.seed = setup->seed;
    for (size_t i = 0; i < slots; ++i) {
        Slot* slot = &self->slots[i];
        slot->guard = self;
        slot->effort = (TacetEffort){models[i]->shape.networks, TACET_FULL_LEVEL};
        slot->loaded.chain.stores = self->stores + starts[i];
        tacet_loaded_model_discard(&slot->loaded, &self->repair, models[i], self->request.mode);
    }
    load_some(self, true);
    return self;
}

void tacet_guard_free(TacetGuard* self) {
    tacet_free(self);
}

/// Marks for reloading every slot that holds another model or form, or may be damaged.
static void discard_stale(TacetGuard* self, const TacetGuardRequest* request) {
    for (size_t i = 0; i < self->slot_count; ++i) {
        TacetLoadedModel* loaded = &self->slots[i].loaded;
        const TacetModel* model = i == TACET_MAIN_SLOT ? request->model : loaded->model;
        const bool was_struck = i == TACET_MAIN_SLOT && tacet_burst_harms(self->simulator.last);
        if (loaded->model != model || loaded->mode != request->mode || was_struck ||
            tacet_chain_lost_words(&loaded->chain)) {
            tacet_loaded_model_discard(loaded, &self->repair, model, request->mode);
        }
    }
    self->simulator.last = (TacetBurst){0};
    self->simulator.hops_to_burst = 0;
}

static void follow_request(TacetGuard* self, const TacetGuardRequest* request) {
    const bool faults_end = self->request.fault_rate > 0 && request->fault_rate <= 0;
    if (request->starting || faults_end || request->mode != self->request.mode ||
        request->model != self->request.model) {
        discard_stale(self, request);
    }
    for (size_t i = 0; request->starting && i < self->slot_count; ++i) {
        self->hops = self->simulator.bursts = self->repair.restored = 0;
        self->slots[i].loaded.chain.scrubbed = 0;
    }
    self->request = *request;
    self->slots[TACET_MAIN_SLOT].effort = request->effort;
}

/// Under `coded` pruning comes before coding, so a network is coded again if its level has changed.
static void prune_coded(TacetGuard* self, Slot* slot) {
    for (unsigned network = 0; network < slot->effort.networks; ++network) {
        const unsigned level = tacet_network_level(slot->effort, network);
        if (slot->loaded.levels[network] != level) {
            slot->loaded.levels[network] = level;
            tacet_loaded_model_load(&slot->loaded, &self->coder, network);
            // The same faults again, or a change of level would pass for a repair.
            tacet_simulator_damage(&self->simulator, &slot->loaded, network);
        }
    }
}

/// Writes up to `most` layers' missing codewords.
static void encode_some(TacetGuard* self, TacetLoadedModel* loaded, size_t most) {
    for (size_t i = 0; i < most && loaded->chain.unencoded > 0; ++i) {
        if (i == 0) {
            tacet_coder_check(&self->coder);
        }
        tacet_loaded_model_encode_next(loaded, &self->coder);
    }
}

static void repair_some(TacetGuard* self, TacetLoadedModel* loaded) {
    encode_some(self, loaded, TACET_MOST_LAYERS);
    if (self->offline) {
        tacet_repair_finish(&self->repair, &self->coder, &loaded->chain);
    } else {
        tacet_repair_slice(&self->repair, &self->coder, &loaded->chain);
    }
}

/// Does this hop's share of the upkeep: one slice of repair, one layer's codewords, or else some
/// scrubbing.
static void maintain(TacetGuard* self) {
    for (size_t i = 0; i < self->slot_count; ++i) {
        if (self->slots[i].loaded.chain.is_damaged) {
            repair_some(self, &self->slots[i].loaded);
            return;
        }
    }
    for (size_t i = 0; i < self->slot_count; ++i) {
        TacetLoadedModel* loaded = &self->slots[i].loaded;
        if (!tacet_loaded_model_is_whole(loaded)) {
            continue;
        }
        if (loaded->chain.unencoded > 0) {
            encode_some(self, loaded, 1);
            return;
        }
        if (i == TACET_MAIN_SLOT || self->hops % SIDE_SCRUB_HOPS == i) {
            tacet_chain_scrub(&loaded->chain);
        }
    }
}

void tacet_guard_step(TacetGuard* self, const TacetGuardRequest* request) {
    follow_request(self, request);
    if (++self->hops % TACET_HOPS_A_SECOND == 0 && request->mode != TACET_GUARD_OFF) {
        tacet_coder_check(&self->coder);
    }
    Slot* main_slot = &self->slots[TACET_MAIN_SLOT];
    load_some(self, self->offline || request->starting);
    if (!tacet_loaded_model_is_whole(&main_slot->loaded)) {
        return;
    }
    if (request->mode == TACET_GUARD_CODED) {
        prune_coded(self, main_slot);
    } else if (request->mode == TACET_GUARD_REPAIR) {
        maintain(self);
    }
    if (request->fault_rate > 0 || tacet_burst_harms(self->simulator.pending)) {
        encode_some(self, &main_slot->loaded, TACET_MOST_LAYERS); // Or the model would undo it.
    }
    // The burst comes last, and the repair is not told: a checksum has to find it.
    tacet_simulator_step(&self->simulator, &main_slot->loaded, &self->coder, request->fault_kind,
                         request->fault_rate);
}

TacetWeightsState tacet_guard_state(const TacetGuard* self, TacetSlot slot) {
    const TacetLoadedModel* loaded = &self->slots[slot].loaded;
    if (loaded->chain.has_lost_words) {
        return TACET_WEIGHTS_BROKEN;
    }
    const size_t layers = (size_t)self->slots[slot].effort.networks * TACET_LAYERS;
    const bool is_halted =
        loaded->chain.is_damaged && tacet_chain_is_halted(&loaded->chain, layers);
    return is_halted || !tacet_loaded_model_is_whole(loaded) ? TACET_WEIGHTS_BUSY
                                                             : TACET_WEIGHTS_READY;
}

static bool run_checked(const TacetGuard* self, const TacetStore* store, unsigned level,
                        const TacetActivations* inputs, TacetActivations* sums) {
    // The check comes second, when the layer is in the first-level cache.
    tacet_store_run(store, &self->coder, self->request.mode, level, inputs, sums);
    return self->request.mode != TACET_GUARD_REPAIR || tacet_store_verify(store, &self->coder);
}

static bool matmul(void* context, unsigned network, unsigned layer, const TacetActivations* inputs,
                   TacetActivations* sums) {
    Slot* slot = context;
    TacetGuard* self = slot->guard;
    TacetChain* chain = &slot->loaded.chain;
    const TacetStore* store = &chain->stores[network * TACET_LAYERS + layer];
    const unsigned level = tacet_network_level(slot->effort, network);
    if (run_checked(self, store, level, inputs, sums)) {
        return true;
    }
    tacet_chain_alarm(chain, TACET_LAYER_HALTED);
    if (!self->offline) {
        return false;
    }
    repair_some(self, &slot->loaded);
    return !chain->has_lost_words && run_checked(self, store, level, inputs, sums);
}

TacetRunner tacet_guard_runner(TacetGuard* self, TacetSlot slot) {
    Slot* chosen = &self->slots[slot];
    return (TacetRunner){chosen->loaded.model->shape, chosen->effort.networks, 1, matmul, chosen};
}

void tacet_guard_inject(TacetGuard* self, TacetFaultKind kind, float chance) {
    tacet_burst_add(&self->simulator.pending, kind, chance);
}

float tacet_guard_meter(const TacetGuard* self, TacetMeter meter) {
    if (meter == TACET_METER_REPAIRED) {
        return (float)self->repair.restored;
    }
    size_t lost = 0;
    for (size_t i = 0; i < self->slot_count; ++i) {
        lost += tacet_chain_lost_words(&self->slots[i].loaded.chain);
    }
    return (float)(lost * TACET_MESSAGE_LENGTH);
}

const TacetChain* tacet_guard_chain(const TacetGuard* self, TacetSlot slot) {
    return &self->slots[slot].loaded.chain;
}
