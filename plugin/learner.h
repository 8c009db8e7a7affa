/// Looks after the noise profiles on the audio thread: the Learn switch, its outcome, and the
/// traffic with saved state.
#ifndef TACET_PLUGIN_LEARNER_H
#define TACET_PLUGIN_LEARNER_H

#include "ports.h"
#include "shelf.h"

#include <tacet/denoiser.h>

typedef struct {
    TacetDenoiser* denoiser;
    Shelf shelf;
    TacetProfileSet profiles; ///< As the denoiser holds them.
    bool armed;               ///< The switch has been seen off, so on is somebody's doing.
    bool learning;
    bool unshelved;     ///< Newly learned profiles have yet to reach the shelf.
    bool state_changed; ///< For the caller to report to the host, and clear.
    size_t notice_frames;
    size_t too_short_frames; ///< How much longer a failed attempt is reported.
} Learner;

void learner_init(Learner* self, TacetDenoiser* denoiser, unsigned channels, double rate_hz);

/// [audio] From now on, a switch that is found on does not start learning. What is under way goes
/// on, since hosts also activate whenever the transport stops.
void learner_activate(Learner* self);

/// [audio] Call before each block with the switch's position.
void learner_run(Learner* self, bool switched_on, size_t frames);

ProfileStatus learner_status(const Learner* self);

#endif
