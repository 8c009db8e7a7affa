/// A Kalman filter for each harmonic's amplitude and phase against the fundamental's.
///
/// A frame counts for as little as its residual is large, so the hum is learned in the gaps that
/// speech and music leave in time and frequency, and is held under them.
#ifndef TACET_HUM_HARMONICS_H
#define TACET_HUM_HARMONICS_H

#include "hum/sinusoids.h"

typedef struct {
    TacetPhasors mean;
    TacetPhasors cancelled;              ///< `mean`, shrunk towards zero as far as it is in doubt.
    TacetPhasors bias;                   ///< The recent mean of the residual's unit phasor.
    float variance[TACET_HUM_HARMONICS]; ///< Of `mean`.
    float noise[TACET_HUM_HARMONICS];    ///< The residual's recent power.
    float evidence[TACET_HUM_HARMONICS]; ///< A leaky sum of the log power that cancelling removed.
    float bias_rate;                     ///< Falls at first, so that `bias` starts as a plain mean.
    size_t count;                        ///< Harmonics below half the sample rate.
} TacetHarmonics;

/// What a frame says of the estimate that was made before it.
typedef struct {
    float phase_error;
    float phase_precision; ///< One over the variance of `phase_error`; may be zero.
    float evidence;        ///< Negative if cancelling added power.
} TacetHumFit;

typedef struct {
    /// `phase_variance` is that of the phase against which `frame` was measured.
    TacetHumFit (*compare)(TacetHarmonics* self, const TacetPhasors* frame, float phase_variance);
    void (*update)(TacetHarmonics* self, const TacetPhasors* frame, float phase_variance);
} TacetHarmonicKernels;

TACET_DECLARE_FOR_CPUS(TacetHarmonicKernels, tacet_harmonics);

#endif
