/// Real transforms, made of a half-size complex one and a vector pass. That is faster than FFTW's
/// own real transforms. The complex one is FFTW's, but for the two sizes that most audio uses.
#ifndef TACET_DSP_FFT_H
#define TACET_DSP_FFT_H

#include "base/cpu.h"
#include "base/memory.h"

#include <fftw3.h>

enum {
    TACET_SHORT_FFT = 1024, ///< These two are the sizes at 44.1 and 48 kHz.
    TACET_LONG_FFT = 1536,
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
    size_t lanes; ///< Of a vector.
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
    /// For the butterflies' first pass: a vector of real parts, then one of imaginary parts.
    float first_twiddles[TACET_LONG_FFT];
    float roots[TACET_LONG_FFT / 16][2]; ///< Of unity, for their later passes.
    float cosine[TACET_MAX_FFT / 4 + 16];
    float sine[TACET_MAX_FFT / 4 + 16];
    const TacetFftKernels* run;
    fftwf_plan plan; ///< NULL where the butterflies serve.
    size_t size;
};

/// Whether dsp/butterflies.vec.h serves in place of FFTW. It is slower on four lanes.
static inline bool tacet_fft_has_butterflies(size_t size, size_t lanes) {
    return lanes >= 8 && (size == TACET_SHORT_FFT || size == TACET_LONG_FFT);
}

/// `size` is a multiple of 16 from 128 up, and `cpu` is resolved. `self` must not move afterwards.
bool tacet_fft_init(TacetFft* self, size_t size, TacetCpu cpu);

/// Also takes a zeroed one.
void tacet_fft_destroy(TacetFft* self);

#endif
