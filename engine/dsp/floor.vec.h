#ifndef TACET_DSP_FLOOR_VEC_H
#define TACET_DSP_FLOOR_VEC_H

#include "dsp/bands.vec.h"
#include "dsp/floor.h"

enum { FLOOR_WARM_UP_HOPS = 12 };

/// A little less than the ratio of random noise's mean power to its tracked minimum.
static inline float minimum_bias(size_t band) {
    const size_t width = tacet_band_width(band);
    return width == 1 ? 3.0F : width == 2 ? 2.6F : width == 8 ? 1.6F : 1.35F;
}

static inline void floor_begin_span(TacetFloor* self) {
    const size_t span = self->clock / TACET_SPAN_HOPS;
    self->least_of_span[span] = self->least_now;
    self->least_now = self->smooth;
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        Vec least = vec_load(self->least_of_span[0].at + band);
        for (size_t other = 1; other < TACET_FLOOR_SPANS; ++other) {
            least = vec_min(least, vec_load(self->least_of_span[other].at + band));
        }
        vec_store(self->least_before.at + band, least);
    }
    self->peak_of_span[span] = self->peak_now;
    self->peak_now = 0;
    self->peak_before = 0;
    for (size_t other = 0; other < TACET_FLOOR_SPANS; ++other) {
        const float peak = self->peak_of_span[other];
        self->peak_before = peak > self->peak_before ? peak : self->peak_before;
    }
}

/// The first frames are part empty, so their dips must not pass for the floor.
static inline void floor_warm_up(TacetFloor* self, const TacetBands* power) {
    const float rate = 2.0F / (float)(++self->age + 1);
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        self->smooth.at[band] += rate * (power->at[band] - self->smooth.at[band]);
    }
    self->noise = self->least_now = self->least_before = self->smooth;
    for (size_t span = 0; span < TACET_FLOOR_SPANS; ++span) {
        self->least_of_span[span] = self->smooth;
    }
}

/// The noise follows the power while that stays near it, within bounds set by the minimum.
static inline void floor_follow(TacetFloor* self, const TacetBands* power) {
    UNROLLED for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec now = vec_load(power->at + band);
        Vec smooth = vec_load(self->smooth.at + band);
        smooth += 0.15F * (now - smooth);
        const Vec least = vec_min(smooth, vec_load(self->least_now.at + band));
        const Vec lowest =
            minimum_bias(band) * vec_min(least, vec_load(self->least_before.at + band));
        Vec noise = vec_load(self->noise.at + band);
        const Vec rise = vec_min(smooth / (2.5F * noise + TACET_TINY), vec_all(1e4F));
        noise += 0.02F / (1.0F + (rise * rise) * (rise * rise)) * (now - noise);
        vec_store(self->noise.at + band, vec_min(vec_max(noise, lowest), 2.5F * lowest));
        vec_store(self->smooth.at + band, smooth);
        vec_store(self->least_now.at + band, least);
    }
    self->clock = (self->clock + 1) % (TACET_FLOOR_SPANS * TACET_SPAN_HOPS);
    if (self->clock % TACET_SPAN_HOPS == 0) {
        floor_begin_span(self);
    }
}

static inline void floor_update(TacetFloor* self, const TacetBands* power) {
    if (self->age < FLOOR_WARM_UP_HOPS) {
        floor_warm_up(self, power);
    } else {
        floor_follow(self, power);
    }
    const float total = self->total = total_power(&self->smooth) + TACET_TINY;
    self->peak_now = total > self->peak_now ? total : self->peak_now;
    const float peak = self->peak_now > self->peak_before ? self->peak_now : self->peak_before;
    const float fading = 0.9F * self->loudness;
    self->loudness = peak > fading ? peak : fading;
}

#endif
