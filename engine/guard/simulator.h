/// Strikes a loaded model with simulated faults. Repair never sees any of this.
#ifndef TACET_GUARD_SIMULATOR_H
#define TACET_GUARD_SIMULATOR_H

#include "guard/faults.h"
#include "guard/loaded_model.h"

/// Zeroed but for its seed, it has struck nothing.
typedef struct {
    uint64_t seed;
    uint64_t bursts;
    unsigned hops_to_burst;
    TacetBurst pending;
    TacetBurst last; ///< Harmless if none has come since the model was loaded.
} TacetSimulator;

/// Takes one hop: strikes once a second at `rate`, and with whatever is pending. Where nothing
/// repairs it, the last burst's damage is undone first.
void tacet_simulator_step(TacetSimulator* self, TacetLoadedModel* target, const TacetCoder* coder,
                          TacetFaultKind kind, float rate);

/// Does the last burst's damage to one network.
void tacet_simulator_damage(const TacetSimulator* self, TacetLoadedModel* target, unsigned network);

/// Exposes every byte that `mode` keeps to the faults.
void tacet_simulator_strike_store(TacetStore* store, TacetGuardMode mode, TacetFaults* faults);

#endif
