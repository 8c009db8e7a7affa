/// Keeps one denoiser's copy of the weights, and runs layers from it.
#ifndef TACET_GUARD_GUARD_H
#define TACET_GUARD_GUARD_H

#include "net/model.h"

#include <tacet/denoiser.h>

typedef struct TacetGuard TacetGuard;
typedef struct TacetChain TacetChain;

typedef enum {
    TACET_WEIGHTS_READY,  ///< Run the network.
    TACET_WEIGHTS_BUSY,   ///< A repair or reload is under way: hold the last gains.
    TACET_WEIGHTS_BROKEN, ///< The damage is past repair: fade to the input.
} TacetWeightsState;

/// What the denoiser wants for one hop.
typedef struct {
    size_t model; ///< Index among the guard's models.
    TacetEffort effort;
    TacetGuardMode mode;
    TacetFaultKind fault_kind;
    float fault_rate;
    bool starting; ///< The first hop since creation or a reset: these settings apply at once.
} TacetGuardRequest;

/// [setup] Borrows the models. `setup->cpu` is resolved. Returns NULL when out of memory.
TacetGuard* tacet_guard_new(const TacetModel* const* models, size_t count, const TacetSetup* setup);

void tacet_guard_free(TacetGuard* self);

/// Called once a hop, about 200 times a second, before any layer runs.
TacetWeightsState tacet_guard_step(TacetGuard* self, const TacetGuardRequest* request);

/// Runs a layer as the last request asked. The sums may be anything, NaN included. Returns false
/// if the weights proved damaged: drop the sums, run no more layers, and treat the hop as busy.
bool tacet_guard_connect(TacetGuard* self, unsigned stage, unsigned layer,
                         const TacetActivity* inputs, TacetActivity* sums);

/// Simulates one burst of faults, at the next step.
void tacet_guard_inject(TacetGuard* self, TacetFaultKind kind, float chance);

/// Reads TACET_METER_REPAIRED or TACET_METER_UNREPAIRED.
float tacet_guard_meter(const TacetGuard* self, TacetMeter meter);

/// A model's stored bytes, so that a repair can be checked bit for bit.
const TacetChain* tacet_guard_chain(const TacetGuard* self, size_t model);

#endif
