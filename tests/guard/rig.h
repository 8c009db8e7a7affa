/// A guard on seeded random weights, driven as a denoiser drives it.
#ifndef TACET_TESTS_GUARD_RIG_H
#define TACET_TESTS_GUARD_RIG_H

#include "guard/guard.h"
#include "guard/repair.h"

typedef struct {
    TacetActivations inputs;
    TacetActivations sums[TACET_MOST_LAYERS]; ///< Of the last hop. Every layer is fed `inputs`.
    TacetGuard* guard;
    TacetGuardRequest request;
    TacetModel* models[TACET_MODEL_COUNT];
    TacetStore* originals[TACET_MODEL_COUNT]; ///< The stores as they were at creation.
} Rig;

TacetCpu rig_best_cpu(void);

const char* rig_cpu_name(TacetCpu cpu);

/// Like a trained model, it has weights of many sizes and some dead neurons. Free it with free().
TacetModel* rig_model(unsigned networks, uint64_t seed);

/// Holds chains of 1, 4 and 1 networks, like the built-in models, and starts on the first.
/// A copy of `setup.model`, if there is one, takes that first place.
Rig* rig_new(TacetSetup setup);

void rig_free(Rig* self);

/// Switches to a model at its full effort.
void rig_choose(Rig* self, size_t model);

/// Steps and runs the layers. A layer that is refused makes the hop busy.
TacetWeightsState rig_hop(Rig* self);

/// Hops until the chosen model has no repair pending. Returns how many hops did not run.
size_t rig_settle(Rig* self);

/// The chosen model's real bytes.
TacetStore* rig_stores(const Rig* self);

/// Whether the chosen model's bytes are all as they were at creation.
bool rig_pristine(const Rig* self);

#endif
