/// Decides when a stream has fallen so far behind that it should be restarted.
///
/// A sound server keeps what was captured during a stall, and playback never catches up with it. A
/// microphone whose clock is faster than the output's builds the same backlog slowly.
#ifndef TACET_LIVE_CREEP_H
#define TACET_LIVE_CREEP_H

#include <stdbool.h>

/// How often a reading is expected.
#define CREEP_WINDOW_MS 200

/// Set `usual_ms` to the delay that the devices claim, and zero the rest.
typedef struct {
    double usual_ms;
    double usual_late_ms;
    unsigned tries; ///< Restarts in a row that no stall accounts for.
} Creep;

/// The least values over one window.
typedef struct {
    /// As the devices report it. A server's estimate wanders by a block or two.
    double delay_ms;
    /// The time since the stream's first callback, less the audio it has carried. This is steady,
    /// but follows the device's clock, and also grows when a card drops frames and keeps no
    /// backlog.
    double late_ms;
    double block_ms;
    bool is_speaking;
} CreepReading;

bool creep_wants_restart(Creep* self, const CreepReading* reading);

#endif
