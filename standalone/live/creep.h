/// Decides when a stream has fallen so far behind that it should be restarted.
///
/// A sound server keeps what was captured during a stall, and playback never catches up with it. A
/// microphone whose clock is faster than the output's builds the same backlog slowly.
#ifndef TACET_LIVE_CREEP_H
#define TACET_LIVE_CREEP_H

#include <stdbool.h>

typedef struct {
    double usual_ms;   ///< Start it at the delay that the devices claim.
    unsigned restarts; ///< In a row, without getting back to the usual delay.
    double lowest_ms;  ///< The best that those restarts gave.
} Creep;

/// Takes the least delay over the last stretch of time, and tells whether to restart.
bool creep_wants_restart(Creep* self, double delay_ms, double block_ms, bool is_speaking);

#endif
