/// Real transforms, made of FFTW's half-size complex one and a vector pass. That is faster than
/// FFTW's own real transforms.
#ifndef TACET_DSP_FFT_H
#define TACET_DSP_FFT_H

#include "base/cpu.h"
#include "base/memory.h"

#include <fftw3.h>

enum {
    TACET_MAX_FFT = 6144,
    TACET_BIN_ROOM = TACET_MAX_FFT / 2 + 48, ///< Loops may run a vector past the last bin.
};

/// Bins past half the transform's size stay zero.
typedef struct {
    TACET_ALIGNED float re[TACET_BIN_ROOM];
    float im[TACET_BIN_ROOM];
} TacetBins;

typedef struct TacetFft TacetFft;

typedef struct {
    /// Writes twice the transform of `samples` times `window`: at least the first `count` bins.
    void (*forward)(TacetFft* self, const float* samples, const float* window, size_t count,
                    TacetBins* bins);
    /// Returns `size` times the inverse transform, which is valid until the next call.
    const float* (*inverse)(TacetFft* self, const TacetBins* bins);
} TacetFftKernels;

TACET_DECLARE_FOR_CPUS(TacetFftKernels, tacet_fft);

struct TacetFft {
    TACET_ALIGNED float in[TACET_MAX_FFT + 48];
    float out[TACET_MAX_FFT + 48];
    float cosine[TACET_MAX_FFT / 4 + 16];
    float sine[TACET_MAX_FFT / 4 + 16];
    const TacetFftKernels* run;
    fftwf_plan plan;
    size_t size;
};

/// `size` is a multiple of 16 from 128 up, and `cpu` is resolved. `self` must not move afterwards.
bool tacet_fft_init(TacetFft* self, size_t size, TacetCpu cpu);

/// Also takes a zeroed one.
void tacet_fft_destroy(TacetFft* self);

#endif
