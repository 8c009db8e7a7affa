/// A guard on seeded random weights, driven as a denoiser drives it.
#ifndef TACET_TESTS_GUARD_RIG_H
#define TACET_TESTS_GUARD_RIG_H

#include "../bench/timing.h"
#include "guard/guard.h"
#include "guard/repair.h"

/// The first are those of TacetModelKind.
enum { RIG_DETECTOR = TACET_MODEL_COUNT, RIG_MODELS };

typedef struct {
    TacetActivations inputs;
    TacetActivations sums[TACET_MOST_LAYERS]; ///< Of the last hop. Every layer is fed `inputs`.
    TacetGuard* guard;
    TacetGuardRequest request;
    size_t chosen;
    TacetModel* models[RIG_MODELS];
    TacetStore* originals[RIG_MODELS]; ///< Each model's stores, as `repair` loads them.
} Rig;

TacetCpu rig_best_cpu(void);

/// Like a trained model, it has weights of many sizes and some dead neurons.
TacetModel* rig_model(TacetShape shape, uint64_t seed);

/// Holds models of the built-in ones' shapes, and starts on the first, with `music` and the
/// detectors in the side slots. A copy of `setup.model`, if there is one, takes that first place.
Rig* rig_new(TacetSetup setup);

void rig_free(Rig* self);

/// Switches to a model at its full effort.
void rig_choose(Rig* self, size_t model);

/// Runs a slot's layers, if its weights are ready. A layer that is refused makes it busy.
TacetWeightsState rig_run(Rig* self, TacetSlot slot);

/// Steps, and runs the main slot.
TacetWeightsState rig_hop(Rig* self);

/// Hops until every slot is encoded and has no repair pending. Returns how many hops did not run.
size_t rig_settle(Rig* self);

/// A slot's real bytes.
TacetStore* rig_stores(const Rig* self, TacetSlot slot);

/// Whether every slot's bytes are all as they were loaded.
bool rig_pristine(const Rig* self);

#endif
