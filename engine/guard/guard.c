#include "guard/guard.h"

#include "guard/resident.h"

#include <stdlib.h>

enum {
    HOPS_A_SECOND = 200,
    /// The models that are not in use are scrubbed this many times more slowly.
    IDLE_SCRUB_HOPS = 8,
};

struct TacetGuard {
    TacetCoder coder;
    TacetRepair repair;
    TacetResident residents[TACET_MODEL_COUNT];
    size_t resident_count;
    TacetGuardRequest request;
    bool offline;
    uint64_t seed;
    uint64_t hops;
    uint64_t bursts;
    unsigned hops_to_burst;
    TacetBurst pending;
    TacetStore stores[];
};

static void finish_loading(TacetGuard* self, TacetResident* resident) {
    while (!tacet_resident_loaded(resident)) {
        tacet_resident_load_stage(resident, &self->coder);
    }
}

TacetGuard* tacet_guard_new(const TacetModel* const* models, size_t count,
                            const TacetSetup* setup) {
    size_t layers = 0;
    for (size_t i = 0; i < count; ++i) {
        layers += (size_t)models[i]->stages * TACET_LAYERS;
    }
    TacetGuard* self = tacet_allocate(1, sizeof *self + layers * sizeof(TacetStore));
    if (!self) {
        return NULL;
    }
    tacet_coder_init(&self->coder, setup->cpu);
    self->resident_count = count;
    self->request.mode = TACET_GUARD_REPAIR;
    self->offline = setup->offline;
    self->seed = setup->seed;
    TacetStore* stores = self->stores;
    for (size_t i = 0; i < count; ++i) {
        TacetResident* resident = &self->residents[i];
        *resident = (TacetResident){
            .model = models[i],
            .chain = {.stores = stores, .count = (size_t)models[i]->stages * TACET_LAYERS},
            .mode = self->request.mode,
        };
        finish_loading(self, resident);
        stores += resident->chain.count;
    }
    return self;
}

void tacet_guard_free(TacetGuard* self) {
    free(self);
}

/// Marks for reloading every model that is in another mode's form, or may be damaged.
static void discard_stale(TacetGuard* self, TacetGuardMode mode) {
    for (size_t i = 0; i < self->resident_count; ++i) {
        TacetResident* resident = &self->residents[i];
        if (resident->mode != mode || tacet_burst_harms(resident->last_strike.burst) ||
            tacet_chain_lost_words(&resident->chain)) {
            tacet_resident_discard(resident, &self->repair, mode);
        }
    }
}

static void restart(TacetGuard* self) {
    self->hops = 0;
    self->bursts = 0;
    self->repair.restored = 0;
    for (size_t i = 0; i < self->resident_count; ++i) {
        self->residents[i].chain.scrubbed = 0;
    }
}

static void follow_request(TacetGuard* self, const TacetGuardRequest* request) {
    const bool faults_end = self->request.fault_rate > 0 && request->fault_rate <= 0;
    if (request->starting || faults_end || request->mode != self->request.mode) {
        discard_stale(self, request->mode);
        self->hops_to_burst = 0;
    }
    if (request->starting) {
        restart(self);
    }
    self->request = *request;
}

/// Returns whether the whole model is loaded.
static bool load_some(TacetGuard* self, TacetResident* resident) {
    tacet_coder_check(&self->coder);
    tacet_resident_load_stage(resident, &self->coder);
    if (self->offline || self->request.starting) {
        finish_loading(self, resident);
    }
    return tacet_resident_loaded(resident);
}

static void simulate_faults(TacetGuard* self, TacetResident* resident) {
    if (self->request.fault_rate > 0 && self->hops_to_burst-- == 0) {
        self->hops_to_burst = HOPS_A_SECOND - 1;
        tacet_burst_add(&self->pending, self->request.fault_kind, self->request.fault_rate);
    }
    if (tacet_burst_harms(self->pending)) {
        const uint64_t seed = tacet_random_stream(self->seed, self->bursts++).state;
        tacet_resident_strike(resident, &self->coder, (TacetStrike){self->pending, seed});
        self->pending = (TacetBurst){0};
    }
}

static void repair_some(TacetGuard* self, TacetChain* chain) {
    if (self->offline) {
        tacet_repair_finish(&self->repair, &self->coder, chain);
    } else {
        tacet_repair_slice(&self->repair, &self->coder, chain);
    }
}

/// Does this hop's share of the upkeep of a chain. Returns whether that was a repair.
static bool tend(TacetGuard* self, TacetChain* chain) {
    if (tacet_chain_ails(chain, chain->count, TACET_LAYER_SUSPECT)) {
        repair_some(self, chain);
        return true;
    }
    tacet_chain_scrub(chain);
    return false;
}

static TacetWeightsState keep_repaired(TacetGuard* self, TacetChain* chain) {
    if (!tend(self, chain) && self->hops % IDLE_SCRUB_HOPS == 0) {
        TacetResident* idle = &self->residents[self->hops / IDLE_SCRUB_HOPS % self->resident_count];
        if (&idle->chain != chain && tacet_resident_loaded(idle)) {
            tend(self, &idle->chain);
        }
    }
    if (tacet_chain_lost_words(chain)) {
        return TACET_WEIGHTS_BROKEN;
    }
    const size_t layers = (size_t)self->request.effort.stages * TACET_LAYERS;
    return tacet_chain_ails(chain, layers, TACET_LAYER_HALTED) ? TACET_WEIGHTS_BUSY
                                                               : TACET_WEIGHTS_READY;
}

TacetWeightsState tacet_guard_step(TacetGuard* self, const TacetGuardRequest* request) {
    follow_request(self, request);
    if (++self->hops % HOPS_A_SECOND == 0 && request->mode != TACET_GUARD_OFF) {
        tacet_coder_check(&self->coder);
    }
    TacetResident* resident = &self->residents[request->model];
    if (!tacet_resident_loaded(resident) && !load_some(self, resident)) {
        return TACET_WEIGHTS_BUSY;
    }
    if (request->mode == TACET_GUARD_CODED) {
        tacet_resident_prune(resident, &self->coder, request->effort);
    }
    const TacetWeightsState state = request->mode == TACET_GUARD_REPAIR
                                        ? keep_repaired(self, &resident->chain)
                                        : TACET_WEIGHTS_READY;
    // The burst comes last, and the repair is not told: a seal has to find it.
    simulate_faults(self, resident);
    return state;
}

static bool run_checked(const TacetGuard* self, const TacetStore* store, unsigned level,
                        const TacetActivity* inputs, TacetActivity* sums) {
    // The check comes second, when the kernel has brought the layer into the cache.
    tacet_store_run(store, &self->coder, self->request.mode, level, inputs, sums);
    return self->request.mode != TACET_GUARD_REPAIR ||
           tacet_store_sealed(store, &self->coder, level);
}

bool tacet_guard_connect(TacetGuard* self, unsigned stage, unsigned layer,
                         const TacetActivity* inputs, TacetActivity* sums) {
    TacetChain* chain = &self->residents[self->request.model].chain;
    const TacetStore* store = &chain->stores[stage * TACET_LAYERS + layer];
    const unsigned level = tacet_stage_level(self->request.effort, stage);
    if (run_checked(self, store, level, inputs, sums)) {
        return true;
    }
    tacet_chain_alarm(chain, TACET_LAYER_HALTED);
    if (!self->offline) {
        return false;
    }
    repair_some(self, chain);
    return !tacet_chain_lost_words(chain) && run_checked(self, store, level, inputs, sums);
}

void tacet_guard_inject(TacetGuard* self, TacetFaultKind kind, float chance) {
    tacet_burst_add(&self->pending, kind, chance);
}

float tacet_guard_meter(const TacetGuard* self, TacetMeter meter) {
    if (meter == TACET_METER_REPAIRED) {
        return (float)self->repair.restored;
    }
    size_t lost = 0;
    for (size_t i = 0; i < self->resident_count; ++i) {
        lost += tacet_chain_lost_words(&self->residents[i].chain);
    }
    return (float)(lost * TACET_MESSAGE_LENGTH);
}

const TacetChain* tacet_guard_chain(const TacetGuard* self, size_t model) {
    return &self->residents[model].chain;
}
