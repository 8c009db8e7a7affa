#include "live/creep.h"

#include <math.h>

enum { MAX_TRIES = 2 };

static const double jitter_ms = 4;
static const double clock_tolerance = 1000e-6;
// A restart leaves a gap, so less than this waits for a pause in the speech.
static const double noticeable_ms = 20;

static bool restart(Creep* self, unsigned tries) {
    *self = (Creep){.usual_ms = self->usual_ms, .tries = tries};
    return true;
}

bool creep_wants_restart(Creep* self, const CreepReading* reading) {
    const double slack_ms = fmax(reading->block_ms, jitter_ms);
    const double excess_ms = reading->delay_ms - self->usual_ms;
    self->usual_ms = fmin(self->usual_ms, reading->delay_ms);
    self->usual_late_ms =
        fmin(reading->late_ms, self->usual_late_ms + clock_tolerance * CREEP_WINDOW_MS);

    const double backlog_ms = fmin(excess_ms, reading->late_ms - self->usual_late_ms);
    if (backlog_ms > slack_ms) {
        return (backlog_ms > noticeable_ms || !reading->is_speaking) && restart(self, 0);
    }
    if (excess_ms <= noticeable_ms + 2 * slack_ms) {
        self->tries = 0;
        return false;
    }
    if (self->tries == MAX_TRIES) {
        // The devices really are this slow, as wireless ones can be.
        self->usual_ms = reading->delay_ms;
        return false;
    }
    const bool can_wait = reading->is_speaking && excess_ms < 10 * noticeable_ms;
    return !can_wait && restart(self, self->tries + 1);
}
