/// The short-time transform: an analysis window, and a synthesis window over its newest two frame
/// steps. Both are fixed in seconds, so one model serves every rate.
#ifndef TACET_DSP_STFT_H
#define TACET_DSP_STFT_H

#include "dsp/fft.h"

typedef enum {
    TACET_SHORT_TRANSFORM, ///< A 21 ms window that leans towards the present, in each hop.
    TACET_LONG_TRANSFORM,  ///< A 32 ms window, synthesised once in three hops.
    TACET_TRANSFORMS,
} TacetTransform;

enum {
    TACET_HOPS_A_SECOND = 200,
    TACET_MAX_STRIDE = 3,
    TACET_MAX_HOP = TACET_MAX_RATE / TACET_HOPS_A_SECOND,
    TACET_HOP_ROOM = TACET_MAX_HOP + 16, ///< Loops may run a vector past a hop.
    TACET_STEP_ROOM = TACET_MAX_STRIDE * TACET_MAX_HOP + 16,
};

typedef struct {
    TacetFft fft;
    /// Scaled so that a bin's power is the power density per hertz.
    TACET_ALIGNED float analysis[TACET_MAX_FFT];
    float synthesis[2][TACET_STEP_ROOM]; ///< For the older step, then the newer.
    size_t hop;
    size_t step;          ///< Samples from one synthesised frame to the next,
    unsigned stride;      ///< and the same in hops.
    size_t audible_bands; ///< Those below 19 kHz.
    float bin_hz;
} TacetStft;

/// The samples in a frame.
size_t tacet_transform_size(TacetTransform transform, double rate_hz);

size_t tacet_transform_latency(TacetTransform transform, double rate_hz);

/// `cpu` is resolved. Free with tacet_fft_destroy on its `fft`.
bool tacet_stft_init(TacetStft* self, TacetTransform transform, double rate_hz, TacetCpu cpu);

static inline size_t tacet_stft_bins(const TacetStft* self) {
    return self->fft.size / 2 + 1;
}

/// Transforms the frame that ends just before `end`.
static inline void tacet_stft_analyse(TacetStft* self, const float* end, size_t count,
                                      TacetBins* bins) {
    self->fft.run->forward(&self->fft, end - self->fft.size, self->analysis, count, bins);
}

#endif
