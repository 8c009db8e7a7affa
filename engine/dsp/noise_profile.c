#include "dsp/noise_profile.h"

#include <math.h>
#include <string.h>

float tacet_density_db(float density) {
    return fminf(fmaxf(10 * log10f(density), TACET_PROFILE_MIN_DB), TACET_PROFILE_MAX_DB);
}

static void fit_to_bands(const TacetProfile* points, size_t frame_size, double rate_hz,
                         TacetBands* density) {
    const size_t last = points->count - 1;
    const size_t bands = tacet_bands_within(frame_size / 2 + 1);
    size_t above = 0;
    for (size_t band = 0; band < bands; ++band) {
        const float hz = tacet_band_hz(band, (float)(rate_hz / (double)frame_size));
        if (hz > 1.001F * points->hz[last]) {
            break;
        }
        while (above < last && points->hz[above] < hz) {
            ++above;
        }
        const size_t below = above > 0 ? above - 1 : 0;
        const float span = points->hz[above] - points->hz[below];
        const float along = span > 0 ? fminf((hz - points->hz[below]) / span, 1) : 0;
        const float db = points->db[below] + along * (points->db[above] - points->db[below]);
        density->at[band] = powf(10, db / 10);
    }
}

void tacet_noise_profile_set(TacetNoiseProfile* self, const TacetProfile* points, double rate_hz) {
    memset(self->densities, 0, sizeof self->densities);
    if (!points || points->count == 0 || !tacet_profile_is_valid(points)) {
        self->points.count = 0;
        return;
    }
    self->points = *points;
    for (TacetTransform transform = 0; transform < TACET_TRANSFORMS; ++transform) {
        fit_to_bands(points, tacet_transform_size(transform, rate_hz), rate_hz,
                     &self->densities[transform]);
    }
}

void tacet_noise_profile_begin(TacetNoiseProfile* self) {
    memset(self->sums, 0, sizeof self->sums);
    self->hops = 0;
}

void tacet_noise_profile_add(TacetNoiseProfile* self, const TacetBands* power) {
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        self->sums[band] += (double)power->at[band];
    }
    ++self->hops;
}

bool tacet_noise_profile_finish(TacetNoiseProfile* self, double rate_hz) {
    if (self->hops < TACET_HOPS_A_SECOND / 2) {
        return false;
    }
    const size_t frame_size = tacet_transform_size(TACET_SHORT_TRANSFORM, rate_hz);
    TacetProfile points = {(unsigned)tacet_bands_within(frame_size / 2 + 1)};
    for (size_t band = 0; band < points.count; ++band) {
        points.hz[band] = tacet_band_hz(band, (float)(rate_hz / (double)frame_size));
        points.db[band] = tacet_density_db((float)(self->sums[band] / (double)self->hops));
    }
    tacet_noise_profile_set(self, &points, rate_hz);
    return true;
}
