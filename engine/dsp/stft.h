/// The short-time transform: a long analysis window for resolution, and a synthesis window over its
/// newest two hops for low delay. Both are fixed in seconds, so one model serves every rate.
#ifndef TACET_DSP_STFT_H
#define TACET_DSP_STFT_H

#include "dsp/fft.h"

enum {
    TACET_HOPS_A_SECOND = 200,
    TACET_MAX_HOP = TACET_MAX_RATE / TACET_HOPS_A_SECOND,
    TACET_HOP_ROOM = TACET_MAX_HOP + 16, ///< Loops may run a vector past a hop.
};

typedef struct {
    TacetFft fft;
    /// Scaled so that a bin's power is the power density per hertz.
    TACET_ALIGNED float analysis[TACET_MAX_FFT];
    float synthesis[2][TACET_HOP_ROOM]; ///< For the older hop, then the newer.
    size_t hop;
    float bin_hz;
} TacetStft;

/// `cpu` is resolved. Free with tacet_fft_destroy on its `fft`.
bool tacet_stft_init(TacetStft* self, double rate_hz, TacetCpu cpu);

static inline size_t tacet_stft_bins(const TacetStft* self) {
    return self->fft.size / 2 + 1;
}

/// Transforms the frame that ends just before `end`.
static inline void tacet_stft_analyse(TacetStft* self, const float* end, size_t count,
                                      TacetBins* bins) {
    self->fft.run->forward(&self->fft, end - self->fft.size, self->analysis, count, bins);
}

#endif
