/// Tells two moments that the SNR is too slow for: a sudden sound, which needs the whole network at
/// once, and a long pause with steady noise, which needs little of it.
#ifndef TACET_PRUNE_ACTIVITY_H
#define TACET_PRUNE_ACTIVITY_H

#include <stdbool.h>

/// Zeroed, it has heard nothing.
typedef struct {
    float usual_power;    ///< Over the last 300 ms.
    unsigned quiet_hops;  ///< Since the last voice or onset.
    unsigned steady_hops; ///< Since the last voice or rise in power.
    unsigned onset_hops;  ///< Left of the last onset.
} TacetActivity;

/// Takes one hop that is not digital silence.
void tacet_activity_update(TacetActivity* self, float power, float voice);

static inline bool tacet_activity_is_onset(const TacetActivity* self) {
    return self->onset_hops > 0;
}

bool tacet_activity_is_pause(const TacetActivity* self);

#endif
