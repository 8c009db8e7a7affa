/// One model's weights in a denoiser: what its stores were loaded with, and what struck them since.
#ifndef TACET_GUARD_RESIDENT_H
#define TACET_GUARD_RESIDENT_H

#include "guard/repair.h"
#include "net/model.h"

/// A burst, and the seed that places its faults.
typedef struct {
    TacetBurst burst;
    uint64_t seed;
} TacetStrike;

typedef struct {
    const TacetModel* model;
    TacetChain chain;
    TacetGuardMode mode;
    unsigned loaded_stages;            ///< The others still hold what they held before.
    unsigned levels[TACET_MAX_STAGES]; ///< What `coded` was pruned to.
    TacetStrike last_strike;           ///< Harmless if none has come since the stores were loaded.
} TacetResident;

/// Starts loading the stores again, in the form that `mode` keeps.
void tacet_resident_discard(TacetResident* self, TacetRepair* repair, TacetGuardMode mode);

static inline bool tacet_resident_loaded(const TacetResident* self) {
    return self->loaded_stages == self->model->stages;
}

/// Loads one more stage from the model.
void tacet_resident_load_stage(TacetResident* self, const TacetCoder* coder);

/// Under `coded`, where pruning comes before coding: codes a stage again if its level has changed.
void tacet_resident_prune(TacetResident* self, const TacetCoder* coder, TacetEffort effort);

/// Damages every layer. Where nothing repairs them, the last burst's damage is undone first.
void tacet_resident_strike(TacetResident* self, const TacetCoder* coder, TacetStrike strike);

#endif
