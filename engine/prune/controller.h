/// Turns the SNR and the user's `economy` into a budget of connections, by the model's table of
/// error against SNR and budget.
#ifndef TACET_PRUNE_CONTROLLER_H
#define TACET_PRUNE_CONTROLLER_H

#include "net/model.h"

/// Zeroed, it starts from what the first hop needs.
typedef struct {
    unsigned budget;
    unsigned calm_hops; ///< For how long fewer connections would have done.
} TacetController;

/// The smallest budget whose error at this SNR, like that of the next, is within what `economy`
/// allows.
unsigned tacet_budget_needed(const TacetModel* model, float snr_db, float economy);

/// Takes one hop, and returns its budget. It regrows at once and prunes a step at a time.
unsigned tacet_controller_update(TacetController* self, const TacetModel* model, float snr_db,
                                 float economy);

#endif
