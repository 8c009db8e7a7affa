#include "live/watchdog.h"

#include <math.h>

enum { MAX_TRIES = 2, DRIFT_WINDOWS = 30000 / WATCHDOG_WINDOW_MS };

static const double jitter_ms = 4;
static const double clock_tolerance = 1000e-6;
static const double noticeable_ms = 20;

LatencyWatchdog watchdog_begin(double expected_ms) {
    return (LatencyWatchdog){.least_ms = expected_ms, .allowed_ms = expected_ms + noticeable_ms};
}

// A restart leaves a gap, so a small backlog waits for a pause in the speech.
static bool has_stalled(LatencyWatchdog* self, const LatencyReading* reading) {
    self->least_ms = fmin(self->least_ms, reading->delay_ms);
    self->usual_late_ms =
        fmin(reading->late_ms, self->usual_late_ms + clock_tolerance * WATCHDOG_WINDOW_MS);
    const double backlog_ms =
        fmin(reading->delay_ms - self->least_ms, reading->late_ms - self->usual_late_ms);
    const double slack_ms =
        fmax(reading->block_ms, reading->is_speaking ? noticeable_ms : jitter_ms);
    return backlog_ms > slack_ms;
}

static bool has_drifted(LatencyWatchdog* self, const LatencyReading* reading) {
    if (reading->delay_ms <= self->allowed_ms) {
        self->high_windows = 0;
        self->tries = 0;
        return false;
    }
    if (++self->high_windows < (reading->is_speaking ? 2 : 1) * DRIFT_WINDOWS) {
        return false;
    }
    if (self->tries++ < MAX_TRIES) {
        return true;
    }
    // The devices really are this slow, as wireless ones can be.
    self->least_ms = reading->delay_ms;
    self->allowed_ms = reading->delay_ms + noticeable_ms;
    return false;
}

bool watchdog_wants_restart(LatencyWatchdog* self, const LatencyReading* reading) {
    if (!has_stalled(self, reading) && !has_drifted(self, reading)) {
        return false;
    }
    self->usual_late_ms = 0;
    self->high_windows = 0;
    return true;
}
