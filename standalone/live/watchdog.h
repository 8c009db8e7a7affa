/// Decides when a stream has fallen so far behind that it should be restarted.
///
/// A sound server keeps what was captured during a stall, and playback never catches up with it. A
/// microphone whose clock is faster than the output's builds the same backlog slowly.
#ifndef TACET_LIVE_WATCHDOG_H
#define TACET_LIVE_WATCHDOG_H

#include <stdbool.h>

/// How often a reading is expected.
#define WATCHDOG_WINDOW_MS 200

typedef struct {
    double least_ms;
    double allowed_ms;
    double usual_late_ms;
    unsigned high_windows; ///< In a row, with the delay over what is allowed.
    unsigned tries;        ///< Restarts in a row that have not brought it under.
} LatencyWatchdog;

/// The least values over one window.
typedef struct {
    /// As the devices report it. A server's estimate can be 100 ms out for seconds at a time.
    double delay_ms;
    /// The time since the stream's first callback, less the audio it has carried. This is steady,
    /// but follows the device's clock, and also grows when a card drops frames and keeps no
    /// backlog.
    double late_ms;
    double block_ms;
    bool is_speaking;
} LatencyReading;

/// Starts from the delay that the buffers should give.
LatencyWatchdog watchdog_begin(double expected_ms);

bool watchdog_wants_restart(LatencyWatchdog* self, const LatencyReading* reading);

#endif
