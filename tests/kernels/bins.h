/// Bins and bands, as the twins read them.
#ifndef TACET_TESTS_KERNELS_BINS_H
#define TACET_TESTS_KERNELS_BINS_H

#include "dsp/features.h"

#include <complex.h>
#include <math.h>

static inline float complex bin_at(const TacetBins* bins, size_t bin) {
    return bins->re[bin] + I * bins->im[bin];
}

static inline float power_of(float complex value) {
    return crealf(value) * crealf(value) + cimagf(value) * cimagf(value);
}

static inline size_t band_of(size_t bin) {
    size_t band = TACET_BANDS - 1;
    while (tacet_band_first_bin(band) > bin) {
        --band;
    }
    return band;
}

/// Leaves out the two bins that DC fills.
static inline float power_above_dc(const TacetBands* density) {
    float sum = 0;
    for (size_t band = 2; band < TACET_BANDS; ++band) {
        sum += (float)tacet_band_width(band) * density->at[band];
    }
    return sum;
}

static inline float clamped(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

#endif
