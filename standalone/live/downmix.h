/// Mixes a microphone's channels to one, at the level of the loudest.
///
/// A mean would leave a voice 6 dB low on a stereo interface with one live input, and a sum would
/// double one that is on both. So the sum is divided by how many times over the channels hold the
/// loudest one, found by regression. No channel is ever left out.
#ifndef TACET_LIVE_DOWNMIX_H
#define TACET_LIVE_DOWNMIX_H

#include <stddef.h>

enum { DOWNMIX_MAX_CHANNELS = 32 };

typedef struct {
    double sum; ///< These three are over the segment so far.
    double square;
    double product;
    double variance; ///< These two are smoothed over seconds.
    double covariance;
    float weight; ///< At the start of the segment, over which it ramps to `target`.
    float target;
} DownmixInput;

typedef struct {
    unsigned channels;
    size_t segment_frames;
    size_t position;  ///< In the segment.
    unsigned loudest; ///< The channel that `product` and `covariance` are taken against.
    DownmixInput inputs[DOWNMIX_MAX_CHANNELS];
} Downmix;

void downmix_init(Downmix* self, unsigned channels, unsigned rate_hz);

/// [audio] Mixes `count` frames, from frame `first` of `in`. Any blocks give the same samples.
void downmix_run(Downmix* self, const float* const* in, size_t first, float* out, size_t count);

#endif
