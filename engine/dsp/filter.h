/// Turns the network's gains into a filter, and what that removes from a frame back into samples.
#ifndef TACET_DSP_FILTER_H
#define TACET_DSP_FILTER_H

#include "dsp/features.h"

/// What the network asks for in each band.
typedef struct {
    TacetBands gain;     ///< Against noise, from 0 to 1.
    TacetBands rotation; ///< Quadrature over gain; the two together stay within 1.
    TacetBands comb;     ///< The share taken from one pitch period earlier, which evens out noise.
    TacetBands echo;     ///< Against late echo, from 0 to 1.
    bool has_echo;
} TacetGains;

/// The user's say over the gains.
typedef struct {
    float floor;      ///< No gain against noise goes below this,
    float echo_floor; ///< and none against echo below this,
    float gate;       ///< until all are multiplied by this.
} TacetLimits;

/// A band's output is (gain - comb + i quadrature) times this frame, plus comb times the frame one
/// pitch period earlier.
typedef struct {
    TacetBands gain;
    TacetBands quadrature;
    TacetBands comb;
} TacetFilter;

typedef struct {
    void (*design)(const TacetGains* gains, TacetLimits limits, TacetFilter* filter);
    /// Moves `filter` this share of the way to `other`.
    void (*blend)(TacetFilter* filter, const TacetFilter* other, float share);
    /// Writes one step of what is removed, starting two steps before the frame's end. `overlap`
    /// carries the next step's first part. Both arrays have TACET_STEP_ROOM.
    void (*remove)(TacetStft* stft, const TacetFrame* frame, const TacetFilter* filter,
                   TacetBins* scratch, float* overlap, float* removed);
    /// Returns the share of the power that the filter leaves.
    float (*share_left)(const TacetBands* power, const TacetFilter* filter);
} TacetFilterKernels;

TACET_DECLARE_FOR_CPUS(TacetFilterKernels, tacet_filter);

#endif
