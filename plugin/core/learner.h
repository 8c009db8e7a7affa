/// Looks after the noise profiles on the audio thread: the Learn switch, its outcome, and the
/// traffic with saved state.
#ifndef TACET_CORE_LEARNER_H
#define TACET_CORE_LEARNER_H

#include "profile_mailbox.h"
#include "status.h"

typedef struct {
    TacetDenoiser* denoiser;
    ProfileMailbox mailbox;
    TacetProfileSet profiles; ///< As the denoiser holds them.
    bool armed;               ///< The switch has been seen off, so on is somebody's doing.
    atomic_bool by_hand;      ///< Somebody has switched it on, perhaps while no audio ran.
    bool learning;
    bool unsent;             ///< Newly learned profiles have yet to reach the mailbox.
    size_t too_short_frames; ///< How much longer a failed attempt is reported.
    double rate_hz;
} Learner;

void learner_init(Learner* self, unsigned channels);

/// [audio] Gives this denoiser the profiles, and works on it from now on.
void learner_attach(Learner* self, TacetDenoiser* denoiser, double rate_hz);

/// [audio] From now on, a switch that is found on does not start learning. What is under way goes
/// on, since hosts also activate whenever the transport stops.
void learner_activate(Learner* self);

/// [audio] Call before each block. Returns true when there is a new profile to save.
bool learner_run(Learner* self, const _Atomic float* learn_switch, size_t frames);

ProfileStatus learner_status(const Learner* self);

#endif
