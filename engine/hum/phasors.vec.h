/// Vector access to the harmonics' complex amplitudes.
#ifndef TACET_HUM_PHASORS_VEC_H
#define TACET_HUM_PHASORS_VEC_H

#include "dsp/complex.vec.h"
#include "hum/sinusoids.h"

static inline Complex phasors_load(const TacetPhasors* phasors, size_t index) {
    return (Complex){vec_load(phasors->re + index), vec_load(phasors->im + index)};
}

static inline void phasors_store(TacetPhasors* phasors, size_t index, Complex value) {
    vec_store(phasors->re + index, value.re);
    vec_store(phasors->im + index, value.im);
}

/// Counts from `index` + 1 along the lanes.
static inline Vec harmonic_numbers(size_t index) {
    return __builtin_convertvector((IntVec){VEC_NEXT} + (int32_t)index, Vec);
}

#endif
