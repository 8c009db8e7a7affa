/// Turns the SNR and the user's `economy` into a share of the connections, in sixteenths, by the
/// model's table of the error that pruning adds.
#ifndef TACET_PRUNE_CONTROLLER_H
#define TACET_PRUNE_CONTROLLER_H

#include "net/model.h"

/// Zeroed, it starts from what the first hop needs.
typedef struct {
    unsigned share;
    unsigned calm_hops; ///< For how long fewer connections would have done.
    unsigned needed;    ///< At the SNR and economy below.
    float snr_db;
    float economy;
} TacetController;

/// The smallest share whose added error at this SNR is within what `economy` allows.
unsigned tacet_share_needed(const TacetModel* model, float snr_db, float economy);

/// Takes one hop, and returns its share. It regrows at once and prunes a step at a time.
unsigned tacet_controller_update(TacetController* self, const TacetModel* model, float snr_db,
                                 float economy);

#endif
