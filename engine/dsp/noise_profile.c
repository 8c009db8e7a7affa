#include "dsp/noise_profile.h"

#include <math.h>
#include <string.h>

float tacet_density_db(float density) {
    return fminf(fmaxf(10 * log10f(density), TACET_PROFILE_MIN_DB), TACET_PROFILE_MAX_DB);
}

void tacet_noise_profile_set(TacetNoiseProfile* self, const TacetProfile* points,
                             const TacetStft* stft) {
    self->density = (TacetBands){0};
    if (!points || points->count == 0 || !tacet_profile_is_valid(points)) {
        self->points.count = 0;
        return;
    }
    self->points = *points;
    const size_t last = points->count - 1;
    const size_t bands = tacet_bands_within(tacet_stft_bins(stft));
    size_t above = 0;
    for (size_t band = 0; band < bands; ++band) {
        const float hz = tacet_band_hz(band, stft->bin_hz);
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
        self->density.at[band] = powf(10, db / 10);
    }
}

void tacet_noise_profile_begin(TacetNoiseProfile* self) {
    memset(self->sums, 0, sizeof self->sums);
    self->hops = 0;
}

void tacet_noise_profile_hear(TacetNoiseProfile* self, const TacetBands* power) {
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        self->sums[band] += (double)power->at[band];
    }
    ++self->hops;
}

bool tacet_noise_profile_finish(TacetNoiseProfile* self, const TacetStft* stft) {
    if (self->hops < TACET_HOPS_A_SECOND / 2) {
        return false;
    }
    TacetProfile points = {(unsigned)tacet_bands_within(tacet_stft_bins(stft))};
    for (size_t band = 0; band < points.count; ++band) {
        points.hz[band] = tacet_band_hz(band, stft->bin_hz);
        points.db[band] = tacet_density_db((float)(self->sums[band] / (double)self->hops));
    }
    tacet_noise_profile_set(self, &points, stft);
    return true;
}
