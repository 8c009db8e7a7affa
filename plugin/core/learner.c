#include "learner.h"

static const double notice_seconds = 4;

void learner_init(Learner* self, unsigned channels) {
    *self = (Learner){.mailbox.profiles.count = channels, .profiles.count = channels};
}

void learner_attach(Learner* self, TacetDenoiser* denoiser, double rate_hz) {
    self->denoiser = denoiser;
    self->rate_hz = rate_hz;
    tacet_denoiser_set(denoiser, TACET_LEARN, 0);
    for (unsigned channel = 0; channel < self->profiles.count; ++channel) {
        tacet_denoiser_set_profile(denoiser, channel, &self->profiles.channels[channel]);
    }
    tacet_denoiser_set(denoiser, TACET_LEARN, self->learning);
}

void learner_activate(Learner* self) {
    self->armed = self->learning;
}

static void adopt_restored(Learner* self) {
    self->armed = self->learning = self->unsent = false;
    self->too_short_frames = 0;
    learner_attach(self, self->denoiser, self->rate_hz);
}

static void finish_learning(Learner* self) {
    const bool kept = tacet_denoiser_finish_learning(self->denoiser, &self->profiles);
    self->unsent |= kept;
    self->too_short_frames = kept ? 0 : (size_t)(notice_seconds * self->rate_hz);
}

bool learner_run(Learner* self, const _Atomic float* learn_switch, size_t frames) {
    if (mailbox_try_take(&self->mailbox, &self->profiles)) {
        adopt_restored(self);
    }
    // Read after the mailbox, since a restore sets the switch and then fills that.
    const bool switched_on = *learn_switch > 0;
    self->too_short_frames -= frames < self->too_short_frames ? frames : self->too_short_frames;
    self->armed |= (self->by_hand && atomic_exchange(&self->by_hand, false)) || !switched_on;
    if (self->armed && switched_on != self->learning) {
        self->learning = switched_on;
        if (switched_on) {
            tacet_denoiser_set(self->denoiser, TACET_LEARN, 1);
        } else {
            finish_learning(self);
        }
    }
    const bool sent = self->unsent && mailbox_try_put(&self->mailbox, &self->profiles);
    self->unsent &= !sent;
    return sent;
}

ProfileStatus learner_status(const Learner* self) {
    if (self->learning) {
        return PROFILE_LEARNING;
    }
    if (self->too_short_frames > 0) {
        return PROFILE_TOO_SHORT;
    }
    return holds_profile(&self->profiles) ? PROFILE_HELD : PROFILE_NONE;
}
