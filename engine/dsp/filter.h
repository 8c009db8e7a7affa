/// Applies the network's gains to a frame, and turns what they remove back into samples.
#ifndef TACET_DSP_FILTER_H
#define TACET_DSP_FILTER_H

#include "dsp/features.h"

/// What the network asks for in each band.
typedef struct {
    TacetBands gain; ///< From 0 to 1.
    TacetBands turn; ///< Quadrature over gain; small enough that the two together stay within 1.
    TacetBands comb; ///< The share taken from one pitch period earlier, which evens out noise.
} TacetGains;

/// The user's say over the gains.
typedef struct {
    float floor; ///< No gain goes below this,
    float gate;  ///< until all are multiplied by this.
} TacetLimits;

typedef struct {
    /// Writes one hop of what is removed, starting two hops before the frame's end. `overlap`
    /// carries the next hop's first part. Both arrays have TACET_HOP_ROOM.
    void (*remove)(TacetStft* stft, const TacetFrame* frame, const TacetGains* gains,
                   TacetLimits limits, TacetBins* scratch, float* overlap, float* removed);
    /// Writes `count` samples of `dry` less `removed`, and may run a vector past them.
    void (*subtract)(const float* dry, const float* removed, size_t count, float* output);
    /// Writes the power that the gains leave in each band, and returns its share of the whole.
    float (*power_left)(const TacetBands* power, const TacetGains* gains, TacetLimits limits,
                        TacetBands* left);
    /// Zeroes NaN and infinity, and bounds the rest so that no power overflows. Returns whether
    /// there is any sound. `samples` has room for a vector more than `count`.
    bool (*admit)(float* samples, size_t count);
} TacetFilterKernels;

TACET_DECLARE_FOR_CPUS(TacetFilterKernels, tacet_filter);

#endif
