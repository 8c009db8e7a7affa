/// Moves the sound from one denoiser to another, once the second has had time to find the noise.
#ifndef TACET_CORE_CROSSFADE_H
#define TACET_CORE_CROSSFADE_H

#include <tacet/denoiser.h>

typedef struct {
    TacetDenoiser* from; ///< NULL when no fade is under way.
    unsigned channels;
    size_t fade_frames;
    size_t frames_left; ///< Of the wait and the fade together.
} Crossfade;

Crossfade crossfade_begin(TacetDenoiser* from, unsigned channels, double rate_hz);

/// [audio] Like tacet_denoiser_process on `to`, for frames `start` to `end`, with what is left of
/// the fade mixed in.
void crossfade_process(Crossfade* self, TacetDenoiser* to, const float* const* in,
                       float* const* out, size_t start, size_t end);

#endif
