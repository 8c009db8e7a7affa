#include "learner.h"

static const double notice_seconds = 4;

void learner_init(Learner* self, TacetDenoiser* denoiser, unsigned channels, double rate_hz) {
    *self = (Learner){
        .denoiser = denoiser,
        .shelf.profiles.count = channels,
        .profiles.count = channels,
        .notice_frames = (size_t)(notice_seconds * rate_hz),
    };
}

void learner_activate(Learner* self) {
    self->armed = self->learning;
}

static void adopt_restored(Learner* self) {
    tacet_denoiser_set(self->denoiser, TACET_LEARN, 0);
    for (unsigned channel = 0; channel < self->profiles.count; ++channel) {
        tacet_denoiser_set_profile(self->denoiser, channel, &self->profiles.channels[channel]);
    }
    self->armed = self->learning = self->unshelved = false;
    self->too_short_frames = 0;
}

static void finish_learning(Learner* self) {
    const unsigned before = tacet_denoiser_profiles_learned(self->denoiser);
    tacet_denoiser_set(self->denoiser, TACET_LEARN, 0);
    const bool kept = tacet_denoiser_profiles_learned(self->denoiser) != before;
    for (unsigned channel = 0; kept && channel < self->profiles.count; ++channel) {
        tacet_denoiser_get_profile(self->denoiser, channel, &self->profiles.channels[channel]);
    }
    self->unshelved |= kept;
    self->too_short_frames = kept ? 0 : self->notice_frames;
}

void learner_run(Learner* self, bool switched_on, size_t frames) {
    if (shelf_try_take(&self->shelf, &self->profiles)) {
        adopt_restored(self);
    }
    self->too_short_frames -= frames < self->too_short_frames ? frames : self->too_short_frames;
    self->armed |= !switched_on;
    if (self->armed && switched_on != self->learning) {
        self->learning = switched_on;
        if (switched_on) {
            tacet_denoiser_set(self->denoiser, TACET_LEARN, 1);
        } else {
            finish_learning(self);
        }
    }
    if (self->unshelved && shelf_try_put(&self->shelf, &self->profiles)) {
        self->unshelved = false;
        self->state_changed = true;
    }
}

ProfileStatus learner_status(const Learner* self) {
    if (self->learning) {
        return PROFILE_LEARNING;
    }
    if (self->too_short_frames > 0) {
        return PROFILE_TOO_SHORT;
    }
    const TacetProfile* profiles = self->profiles.channels;
    return profiles[0].count > 0 || profiles[1].count > 0 ? PROFILE_HELD : PROFILE_NONE;
}
