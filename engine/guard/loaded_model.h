/// One model's weights in a denoiser, and what its stores were loaded with.
#ifndef TACET_GUARD_LOADED_MODEL_H
#define TACET_GUARD_LOADED_MODEL_H

#include "guard/repair.h"

typedef struct {
    const TacetModel* model;
    TacetChain chain;
    TacetGuardMode mode;
    unsigned loaded_networks;            ///< The others still hold what they held before.
    unsigned levels[TACET_MAX_NETWORKS]; ///< What `coded` was pruned to.
} TacetLoadedModel;

/// Starts loading the stores again, from `model` and in the form that `mode` keeps.
void tacet_loaded_model_discard(TacetLoadedModel* self, TacetRepair* repair,
                                const TacetModel* model, TacetGuardMode mode);

static inline bool tacet_loaded_model_is_whole(const TacetLoadedModel* self) {
    return self->loaded_networks == self->model->shape.networks;
}

/// Loads one network from the model, at its level. Its codewords come later.
void tacet_loaded_model_load(TacetLoadedModel* self, const TacetCoder* coder, unsigned network);

/// Loads the next network that is missing.
void tacet_loaded_model_load_next(TacetLoadedModel* self, const TacetCoder* coder);

/// Loads the next layer that lacks its codewords again, with them.
void tacet_loaded_model_encode_next(TacetLoadedModel* self, const TacetCoder* coder);

#endif
