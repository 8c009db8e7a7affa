/// Keeps one denoiser's copy of the weights, and runs layers from it. The code is from Raviv,
/// Upadhyaya, Jain, Bruck and Jiang, "Coded Deep Neural Networks for Robust Neural Computation".
#ifndef TACET_GUARD_GUARD_H
#define TACET_GUARD_GUARD_H

#include "net/network.h"

#include <tacet/denoiser.h>

typedef struct TacetGuard TacetGuard;
typedef struct TacetChain TacetChain;

/// The models that run side by side. Only the first can change, is pruned, and is struck.
typedef enum {
    TACET_MAIN_SLOT,
    TACET_MUSIC_SLOT,
    TACET_DETECTOR_SLOT,
    TACET_LONG_DETECTOR_SLOT,
    TACET_SLOTS
} TacetSlot;

typedef enum {
    TACET_WEIGHTS_READY,  ///< Run the network.
    TACET_WEIGHTS_BUSY,   ///< A repair or reload is under way: hold the last gains.
    TACET_WEIGHTS_BROKEN, ///< The damage is past repair: fade to the input.
} TacetWeightsState;

/// What the denoiser wants for one hop.
typedef struct {
    const TacetModel* model; ///< For the main slot.
    TacetEffort effort;
    TacetGuardMode mode;
    TacetFaultKind fault_kind;
    float fault_rate;
    bool starting; ///< The first hop since creation or a reset: these settings apply at once.
} TacetGuardRequest;

/// [setup] Borrows a model for each of the first `slots`, and loads them. The main slot gets room
/// for `most_networks`. `setup->cpu` is resolved. Returns NULL when out of memory.
TacetGuard* tacet_guard_new(const TacetModel* const* models, size_t slots, unsigned most_networks,
                            const TacetSetup* setup);

void tacet_guard_free(TacetGuard* self);

/// Called once a hop, about 200 times a second, before any layer runs.
void tacet_guard_step(TacetGuard* self, const TacetGuardRequest* request);

TacetWeightsState tacet_guard_state(const TacetGuard* self, TacetSlot slot);

/// Runs a slot as the last request asked. A layer's sums may be anything, NaN included; it returns
/// false if its weights proved damaged. The caller fills in `stride`.
TacetRunner tacet_guard_runner(TacetGuard* self, TacetSlot slot);

/// Simulates one burst of faults, at the next step.
void tacet_guard_inject(TacetGuard* self, TacetFaultKind kind, float chance);

/// Reads TACET_METER_REPAIRED or TACET_METER_UNREPAIRED.
float tacet_guard_meter(const TacetGuard* self, TacetMeter meter);

/// A slot's stored bytes, so that a repair can be checked bit for bit.
const TacetChain* tacet_guard_chain(const TacetGuard* self, TacetSlot slot);

#endif
