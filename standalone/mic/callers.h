/// Keeps the programs that chose Tacet on it, on PulseAudio.
///
/// When the only microphone goes, Tacet becomes the default source. When it comes back, the server
/// moves every program from the old default to the new, and so to the uncleaned sound.
#ifndef TACET_MIC_CALLERS_H
#define TACET_MIC_CALLERS_H

#include "live/server/pulse.h"

/// Starts as all zeros.
typedef struct {
    GArray* streams; ///< The numbers of those that were on Tacet while it was not the default.
    bool was_default;
} Callers;

/// Call with the loop locked, whenever the server may have changed.
void callers_follow(Callers* self, const PulseServer* pulse, const Candidate* source);

void callers_clear(Callers* self);

#endif
