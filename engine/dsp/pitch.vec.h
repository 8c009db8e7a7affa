#ifndef TACET_DSP_PITCH_VEC_H
#define TACET_DSP_PITCH_VEC_H

#include "dsp/complex.vec.h"
#include "dsp/floor.h"
#include "dsp/pitch.h"

static inline size_t pitch_slot(const TacetPitch* self, size_t age) {
    return self->newest >= age ? self->newest - age : self->newest + TACET_PAST_FRAMES - age;
}

/// One frame times the conjugate of an older one.
static inline Complex pitch_cross(const TacetPitch* self, size_t age, size_t older_age,
                                  size_t bin) {
    const TacetEvenBins* a = &self->frames[pitch_slot(self, age)];
    const TacetEvenBins* b = &self->frames[pitch_slot(self, older_age)];
    return complex_times_conjugate((Complex){vec_load(a->re + bin), vec_load(a->im + bin)},
                                   (Complex){vec_load(b->re + bin), vec_load(b->im + bin)});
}

static inline void pitch_remember(TacetPitch* self, const TacetBins* spectrum,
                                  const TacetBands* power, const TacetFloor* floor) {
    self->newest = (self->newest + 1) % TACET_PAST_FRAMES;
    const float per_loudness = 1 / floor->loudness;
    Vec energy = vec_all(0);
    for (size_t bin = 0; bin < TACET_PAST_BINS; bin += LANES) {
        // Only bins that DC fills can pass this bound.
        const Vec level = vec_min(vec_load(power->at + bin) * per_loudness, vec_all(100));
        const Vec noise = vec_load(floor->noise.at + bin) * per_loudness;
        // Halves the level in dB where a bin stands clear of the noise.
        const Vec even_power = level * vec_sqrt(level) / (level + 4.0F * noise + 1e-9F);
        const Vec gain = vec_sqrt(even_power / (vec_load(power->at + bin) + TACET_TINY));
        const Complex even = complex_scaled(bins_load(spectrum, bin), gain);
        vec_store(self->frames[self->newest].re + bin, even.re);
        vec_store(self->frames[self->newest].im + bin, even.im);
        energy += bin < TACET_PITCH_BINS ? even_power : vec_all(0);
    }
    self->energy[self->newest] = vec_total(energy)[0];
}

static inline void pitch_match(TacetPitch* self, const TacetPitchTable* table) {
    TacetEvenBins cross[TACET_PITCH_FRAMES];
    for (size_t frame = 0; frame < TACET_PITCH_FRAMES; ++frame) {
        for (size_t bin = 0; bin < TACET_PITCH_BINS; bin += LANES) {
            const Complex product = pitch_cross(self, 0, frame + 1, bin);
            vec_store(cross[frame].re + bin, product.re);
            vec_store(cross[frame].im + bin, product.im);
        }
    }
    // Two vectors of shifts at a time make enough separate sums to hide a multiply's latency.
    enum { VECTORS = LANES < TACET_PITCH_SHIFTS ? 2 : 1, SUMS = VECTORS * TACET_PITCH_FRAMES };
    for (size_t first = 0; first < TACET_PITCH_SHIFTS; first += VECTORS * LANES) {
        Complex sums[SUMS] = {0};
        for (size_t bin = 0; bin < TACET_PITCH_BINS; ++bin) {
            UNROLLED for (size_t i = 0; i < SUMS; ++i) {
                sums[i].re += cross[i / VECTORS].re[bin] *
                              vec_load(table->cosine[bin] + first + i % VECTORS * LANES);
            }
            UNROLLED for (size_t i = 0; i < SUMS; ++i) {
                sums[i].im += cross[i / VECTORS].im[bin] *
                              vec_load(table->sine[bin] + first + i % VECTORS * LANES);
            }
        }
        UNROLLED for (size_t i = 0; i < SUMS; ++i) {
            const size_t frame = i / VECTORS;
            const size_t shift = first + i % VECTORS * LANES;
            const float energies =
                self->energy[self->newest] * self->energy[pitch_slot(self, frame + 1)];
            const float scale = 0.6F / (__builtin_sqrtf(energies) + 1e-9F);
            float* middle = self->match + (2 * frame + 1) * TACET_PITCH_SHIFTS;
            float* longer = middle + shift;
            float* shorter = middle - shift - LANES;
            vec_store(longer, 0.4F * vec_load(longer) + scale * (sums[i].re - sums[i].im));
            vec_store(shorter,
                      0.4F * vec_load(shorter) + scale * vec_reversed(sums[i].re + sums[i].im));
        }
    }
}

_Static_assert((int)TACET_PITCH_LAGS <= VEC_PLACES, "a lag must fit in its score");

static inline size_t pitch_best_lag(const TacetPitch* self, const TacetPitchTable* table) {
    Vec best = vec_all(0x1p-10F);
    for (size_t lag = 0; lag < TACET_PITCH_LAGS; lag += LANES) {
        const Vec score = vec_load(self->match + lag) * vec_load(table->preference + lag);
        best = vec_max(vec_with_places(score, lag), best);
    }
    return vec_place(vec_largest(best));
}

static inline void pitch_update(TacetPitch* self, const TacetPitchTable* table,
                                const TacetBins* spectrum, const TacetBands* power,
                                const TacetFloor* floor) {
    pitch_remember(self, spectrum, power, floor);
    pitch_match(self, table);
    const size_t lag = pitch_best_lag(self, table);
    const float* peak = self->match + lag;
    float between = 0;
    if (lag > 0 && lag + 1 < TACET_PITCH_LAGS) {
        const float curve = 2 * peak[0] - peak[-1] - peak[1];
        const float slope = peak[1] - peak[-1];
        between = 0.5F * slope /
                  (1e-6F + (curve > __builtin_fabsf(slope) ? curve : __builtin_fabsf(slope)));
    }
    self->strength = peak[0] * table->preference[lag];
    self->period_hops = 0.5F + ((float)lag + between + 0.5F) / (2 * TACET_PITCH_SHIFTS);
}

#endif
