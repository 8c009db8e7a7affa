/// Vectors of complex numbers.
#ifndef TACET_DSP_COMPLEX_VEC_H
#define TACET_DSP_COMPLEX_VEC_H

#include "base/vector.h"
#include "dsp/fft.h"

typedef struct {
    Vec re;
    Vec im;
} Complex;

static inline Complex bins_load(const TacetBins* bins, size_t bin) {
    return (Complex){vec_load(bins->re + bin), vec_load(bins->im + bin)};
}

static inline void bins_store(TacetBins* bins, size_t bin, Complex value) {
    vec_store(bins->re + bin, value.re);
    vec_store(bins->im + bin, value.im);
}

static inline Vec complex_power(Complex value) {
    return value.re * value.re + value.im * value.im;
}

static inline Complex complex_scaled(Complex value, Vec factor) {
    return (Complex){value.re * factor, value.im * factor};
}

static inline Complex complex_times(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline Complex complex_times_conjugate(Complex a, Complex b) {
    return (Complex){a.re * b.re + a.im * b.im, a.im * b.re - a.re * b.im};
}

#endif
