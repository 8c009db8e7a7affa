#include "live/creep.h"

#include <math.h>

enum { MAX_TRIES = 2, DOUBT_WINDOWS = 30000 / CREEP_WINDOW_MS };

static const double jitter_ms = 4;
static const double clock_tolerance = 1000e-6;
static const double noticeable_ms = 20;

Creep creep_begin(double expected_ms) {
    return (Creep){.least_ms = expected_ms, .allowed_ms = expected_ms + noticeable_ms};
}

// A restart leaves a gap, so a small backlog waits for a pause in the speech.
static bool has_stalled(Creep* self, const CreepReading* reading) {
    self->least_ms = fmin(self->least_ms, reading->delay_ms);
    self->usual_late_ms =
        fmin(reading->late_ms, self->usual_late_ms + clock_tolerance * CREEP_WINDOW_MS);
    const double backlog_ms =
        fmin(reading->delay_ms - self->least_ms, reading->late_ms - self->usual_late_ms);
    const double slack_ms =
        fmax(reading->block_ms, reading->is_speaking ? noticeable_ms : jitter_ms);
    return backlog_ms > slack_ms;
}

static bool has_drifted(Creep* self, const CreepReading* reading) {
    if (reading->delay_ms <= self->allowed_ms) {
        self->high_windows = 0;
        self->tries = 0;
        return false;
    }
    if (++self->high_windows < (reading->is_speaking ? 2 : 1) * DOUBT_WINDOWS) {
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

bool creep_wants_restart(Creep* self, const CreepReading* reading) {
    if (!has_stalled(self, reading) && !has_drifted(self, reading)) {
        return false;
    }
    self->usual_late_ms = 0;
    self->high_windows = 0;
    return true;
}
