/// The work on a hop's samples before and after the transform. Every array has room for a vector
/// more than `count`.
#ifndef TACET_DSP_SAMPLES_H
#define TACET_DSP_SAMPLES_H

#include "base/cpu.h"

typedef struct {
    float mean;
    float variance;
    bool has_sound;
} TacetMoments;

typedef struct {
    /// Zeroes NaN and infinity, and bounds the rest so that no power overflows.
    TacetMoments (*admit)(float* samples, size_t count);
    /// Takes a straight line from `before` to `last` out of `samples`, and writes both what is left
    /// and `share` of that line.
    void (*split_ramp)(const float* samples, float before, float last, float share, size_t count,
                       float* rest, float* ramp);
    /// Writes `first` plus `factor` times `second`. The sum may replace either.
    void (*add)(const float* first, const float* second, float factor, size_t count, float* sum);
} TacetSampleKernels;

TACET_DECLARE_FOR_CPUS(TacetSampleKernels, tacet_samples);

#endif
