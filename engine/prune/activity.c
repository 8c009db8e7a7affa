#include "prune/activity.h"

#include "dsp/stft.h"

enum {
    QUIET_HOPS = TACET_HOPS_A_SECOND / 5,
    ONSET_HOPS = TACET_HOPS_A_SECOND / 12,
    VOICE_HASTE = 4, ///< An onset that proves to be a word ends this many times sooner.
    PAUSE_HOPS = 3 * TACET_HOPS_A_SECOND / 2,
};

static const float usual_rate = 1 / (0.3F * TACET_HOPS_A_SECOND);
static const float rise_ratio = 2.5F;
static const float onset_ratio = 4;

void tacet_activity_update(TacetActivity* self, float power, float voice) {
    const bool is_onset = self->quiet_hops >= QUIET_HOPS && power > onset_ratio * self->usual_power;
    const bool rises = power > rise_ratio * self->usual_power;
    const bool is_voice = voice > 0.5F;
    const unsigned spent = voice > 0.8F ? VOICE_HASTE : 1;
    self->onset_hops = is_onset                   ? ONSET_HOPS
                       : self->onset_hops > spent ? self->onset_hops - spent
                                                  : 0;
    self->quiet_hops =
        is_voice || is_onset ? 0 : self->quiet_hops + (self->quiet_hops < QUIET_HOPS);
    self->steady_hops =
        is_voice || rises ? 0 : self->steady_hops + (self->steady_hops < PAUSE_HOPS);
    // It falls faster than it rises, so that a word does not hide the sound that follows it.
    self->usual_power +=
        (power < self->usual_power / 4 ? 8.0F : 1.0F) * usual_rate * (power - self->usual_power);
}

bool tacet_activity_is_pause(const TacetActivity* self) {
    return self->steady_hops >= PAUSE_HOPS;
}
