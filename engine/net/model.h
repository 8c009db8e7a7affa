/// What a model holds.
#ifndef TACET_NET_MODEL_H
#define TACET_NET_MODEL_H

#include "net/layer.h"

#include <tacet/model.h>

enum {
    /// A budget counts sixteenths of a network, through the whole chain.
    TACET_MAX_BUDGET = TACET_MAX_STAGES * TACET_FULL_LEVEL,
    /// The error table's rows run from -5 to 35 dB SNR.
    TACET_TABLE_ROWS = 9,
    TACET_TABLE_FIRST_DB = -5,
    TACET_TABLE_STEP_DB = 5,
};

struct TacetModel {
    unsigned stages;
    TacetStoredLayer layers[TACET_MAX_STAGES][TACET_LAYERS];
    /// Mean squared error over the clean power, in hundredths of a dB: [SNR][budget - 1].
    int16_t errors[TACET_TABLE_ROWS][TACET_MAX_BUDGET];
    TacetRanking rankings[TACET_MAX_STAGES][TACET_LAYERS]; ///< Derived from the weights.
};

/// Derives the rankings.
void tacet_model_rank(TacetModel* self);

static inline unsigned tacet_model_full_budget(const TacetModel* self) {
    return self->stages * TACET_FULL_LEVEL;
}

/// Spends a budget of at least 1 on the chain, earliest network first.
static inline TacetEffort tacet_budget_effort(unsigned budget) {
    return (TacetEffort){(budget - 1) / TACET_FULL_LEVEL + 1, (budget - 1) % TACET_FULL_LEVEL + 1};
}

#endif
