#include "live/creep.h"

#include <math.h>

enum { MAX_RESTARTS = 4 };

static const double jitter_ms = 4;
// A restart leaves a gap, so less than this waits for a pause in the speech.
static const double urgent_ms = 20;

bool creep_wants_restart(Creep* self, double delay_ms, double block_ms, bool is_speaking) {
    const double excess_ms = delay_ms - self->usual_ms;
    if (excess_ms <= fmax(block_ms, jitter_ms)) {
        *self = (Creep){.usual_ms = fmin(self->usual_ms, delay_ms)};
        return false;
    }
    if (is_speaking && excess_ms < urgent_ms) {
        return false;
    }
    self->lowest_ms = self->restarts > 0 ? fmin(self->lowest_ms, delay_ms) : delay_ms;
    if (self->restarts == MAX_RESTARTS) {
        // The devices really are this slow, as wireless ones can be.
        *self = (Creep){.usual_ms = self->lowest_ms};
        return false;
    }
    ++self->restarts;
    return true;
}
