/// Analysis and synthesis of a series of harmonics.
#ifndef TACET_HUM_SINUSOIDS_H
#define TACET_HUM_SINUSOIDS_H

#include "base/cpu.h"
#include "base/memory.h"

enum {
    TACET_HUM_HARMONICS = 80,   ///< Up to 4 kHz on 50 Hz mains.
    TACET_HUM_FRAME_CYCLES = 3, ///< The length of the analysis window.
    TACET_HUM_BLOCK = 32,       ///< A frame's length is a multiple of this.
};

/// A complex amplitude for each harmonic, from the fundamental up.
typedef struct {
    TACET_ALIGNED float re[TACET_HUM_HARMONICS];
    float im[TACET_HUM_HARMONICS];
} TacetPhasors;

/// The fundamental's phase at some sample, and its advance with each sample, in radians.
typedef struct {
    double phase;
    double step;
} TacetOscillator;

typedef struct {
    /// Measures each harmonic against `centre`, the oscillator at the middle of the frame. The Hann
    /// window spans whole cycles, so neither DC nor one harmonic leaks into another.
    void (*analyse)(const float* frame, size_t length, TacetOscillator centre, TacetPhasors* out);
    /// Writes the sum of the harmonics, given the oscillator at the first sample.
    void (*synthesise)(const TacetPhasors* phasors, TacetOscillator start, size_t count,
                       float* out);
    /// Moves the harmonics as an advance of the fundamental by `phase` would.
    void (*rotate)(TacetPhasors* phasors, double phase);
} TacetSinusoidKernels;

TACET_DECLARE_FOR_CPUS(TacetSinusoidKernels, tacet_sinusoids);

#endif
