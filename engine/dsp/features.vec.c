#include "dsp/features.h"

#include "base/tiles.vec.h"
#include "dsp/floor.vec.h"
#include "dsp/pitch.vec.h"

#include <math.h>

/// Brings base-2 logarithms of power near the range of 1: one unit is 12 dB.
static const float log_scale = 0.25F;

typedef struct {
    TACET_ALIGNED float at[TACET_BANDED_BINS];
} BinValues;

static inline void write_density(const BinValues* power, float weight, TacetBands* density) {
    UNROLLED for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const float per_bin = weight / (float)tacet_band_width(band);
        vec_store(density->at + band, per_bin * sum_bands_at(power->at, band));
    }
}

static void write_power(const TacetBins* bins, TacetBands* density) {
    BinValues power;
    _Pragma("GCC unroll 4") for (size_t bin = 0; bin < TACET_BANDED_BINS; bin += LANES) {
        vec_store(power.at + bin, complex_power(bins_load(bins, bin)));
    }
    write_density(&power, 1, density);
}

static void add_power(const TacetBins* bins, float weight, TacetBands* sum) {
    TacetBands density;
    write_power(bins, &density);
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        vec_store(sum->at + band, vec_load(sum->at + band) + weight * vec_load(density.at + band));
    }
}

// Mixing each bin with its neighbours multiplies the frame by a hump over its newest half.
static inline void write_recent_power(const TacetBins* bins, TacetBands* density) {
    BinValues power;
    for (size_t bin = 0; bin < TACET_BANDED_BINS; bin += LANES) {
        const Complex at = bins_load(bins, bin);
        const Complex above = bins_load(bins, bin + 1);
        const Complex below =
            bin > 0 ? bins_load(bins, bin - 1)
                    : (Complex){vec_previous(vec_all(0), at.re), vec_previous(vec_all(0), at.im)};
        const Complex recent = {at.re + 0.5F * (above.im - below.im),
                                at.im + 0.5F * (below.re - above.re)};
        vec_store(power.at + bin, complex_power(recent));
    }
    write_density(&power, 0.4F, density);
}

static inline void write_periodic(const TacetFrame* frame, float negligible,
                                  TacetActivations* inputs) {
    BinValues shared;
    BinValues either;
    for (size_t bin = 0; bin < TACET_VOICED_BINS; bin += LANES) {
        const Complex now = bins_load(&frame->now, bin);
        const Complex ago = bins_load(&frame->period_ago, bin);
        vec_store(shared.at + bin, 2.0F * complex_times_conjugate(now, ago).re);
        vec_store(either.at + bin, negligible + complex_power(now) + complex_power(ago));
    }
    TacetBands likeness;
    UNROLLED for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        vec_store(likeness.at + band, band < TACET_VOICED_BANDS ? sum_bands_at(shared.at, band) /
                                                                      sum_bands_at(either.at, band)
                                                                : vec_all(0));
    }
    bands_to_tiles(likeness.at, inputs->at[TACET_IN_PERIODIC]);
}

static inline void write_steady(const TacetPitch* pitch, TacetActivations* inputs) {
    _Static_assert(2 * TACET_PAST_BINS == TACET_BANDS, "the other half is zeroed");
    TacetBands steady;
    UNROLLED for (size_t bin = 0; bin < TACET_PAST_BINS; bin += LANES) {
        const Complex change =
            complex_times_conjugate(pitch_cross(pitch, 0, 2, bin), pitch_cross(pitch, 2, 4, bin));
        vec_store(steady.at + bin, change.re / vec_sqrt(complex_power(change) + 1e-20F));
        vec_store(steady.at + TACET_PAST_BINS + bin, vec_all(0));
    }
    bands_to_tiles(steady.at, inputs->at[TACET_IN_STEADY]);
}

static inline Vec scaled_log(Vec power, float negligible) {
    return log_scale * vec_log2(power + negligible);
}

static inline void write_mean_of_bands(const float* bands, float* row) {
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(row + tile, sum_runs(bands + tile * TACET_TILE_BANDS, TACET_TILE_BANDS) *
                                  (1.0F / TACET_TILE_BANDS));
    }
}

/// Writes the logarithm of the noise: the profile where it has a value, else the tracked floor.
static inline void choose_noise(const TacetFloor* floor, const TacetBands* profile,
                                float negligible, TacetBands* noise, TacetActivations* inputs) {
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        vec_store(noise->at + band, scaled_log(vec_load(floor->noise.at + band), negligible));
    }
    if (!profile) {
        memset(inputs->at[TACET_IN_HAS_PROFILE], 0, sizeof inputs->at[0]);
        memset(inputs->at[TACET_IN_OVER_PROFILE], 0, sizeof inputs->at[0]);
        return;
    }
    TacetBands known;
    TacetBands excess;
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec density = vec_load(profile->at + band);
        const Vec tracked = vec_load(noise->at + band);
        // Noise far under its profile has gone since it was learned.
        const Vec apart = vec_clamp(tracked - scaled_log(density, negligible), -0.4F, 4);
        const Vec over = vec_select(density > 0, apart, vec_all(0));
        vec_store(known.at + band, vec_select(density > 0, vec_all(1), vec_all(0)));
        vec_store(excess.at + band, over);
        vec_store(noise->at + band, tracked - over);
    }
    write_mean_of_bands(known.at, inputs->at[TACET_IN_HAS_PROFILE]);
    write_mean_of_bands(excess.at, inputs->at[TACET_IN_OVER_PROFILE]);
}

static inline void write_slow(TacetFeatures* self, float rate, TacetActivations* inputs) {
    for (size_t pair = 0; pair < TACET_TILE_BANDS / 2; ++pair) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            const Vec smooth = 0.5F * (vec_load(&inputs->at[TACET_IN_SMOOTH + 2 * pair][tile]) +
                                       vec_load(&inputs->at[TACET_IN_SMOOTH + 2 * pair + 1][tile]));
            Vec slow = vec_load(&self->slow[pair][tile]);
            slow += rate * (smooth - slow);
            vec_store(&self->slow[pair][tile], slow);
            vec_store(&inputs->at[TACET_IN_SLOW + pair][tile], slow);
        }
    }
}

static inline void write_levels(const TacetFeatures* self, const TacetBands* recent_power,
                                const TacetBands* noise, float negligible,
                                TacetActivations* inputs) {
    const Vec typical = scaled_log(vec_all(self->floor.loudness / 8192), negligible);
    TacetBands over_noise;
    TacetBands level;
    TacetBands recent;
    TacetBands smooth;
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec power = scaled_log(vec_load(self->power.at + band), negligible);
        const Vec floor = vec_load(noise->at + band);
        vec_store(over_noise.at + band, power - floor);
        vec_store(level.at + band, 0.6F * (power - typical));
        vec_store(recent.at + band,
                  3.0F * (scaled_log(vec_load(recent_power->at + band), negligible) - power));
        vec_store(smooth.at + band,
                  scaled_log(vec_load(self->floor.smooth.at + band), negligible) - floor);
    }
    bands_to_tiles(over_noise.at, inputs->at[TACET_IN_OVER_NOISE]);
    bands_to_tiles(level.at, inputs->at[TACET_IN_LEVEL]);
    bands_to_tiles(recent.at, inputs->at[TACET_IN_RECENT]);
    bands_to_tiles(smooth.at, inputs->at[TACET_IN_SMOOTH]);

    float tiles[TACET_TILES];
    write_mean_of_bands(over_noise.at, tiles);
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(&inputs->at[TACET_IN_TILE_BELOW][tile], row_below(tiles, tile));
        vec_store(&inputs->at[TACET_IN_TILE_ABOVE][tile], row_above(tiles, tile));
    }
}

static inline void fill_row(float* row, Vec value) {
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(row + tile, value);
    }
}

static inline void write_whole_frame(const TacetFeatures* self, float negligible,
                                     TacetNetworkInput* input) {
    TacetActivations* inputs = &input->features;
    const Vec power = scaled_log(vec_all(total_power(&self->power)), negligible);
    const Vec noise = scaled_log(vec_all(total_power(&self->floor.noise)), negligible);
    const Vec loudness = scaled_log(vec_all(self->floor.loudness), negligible);
    fill_row(inputs->at[TACET_IN_ALL_OVER_NOISE], power - noise);
    fill_row(inputs->at[TACET_IN_ALL_LEVEL], power - loudness + 1.0F);
    fill_row(inputs->at[TACET_IN_PITCH_STRENGTH], vec_all(4 * self->pitch.strength - 2));
    fill_row(inputs->at[TACET_IN_PITCH_PERIOD], vec_log2(vec_all(0.7F * self->pitch.period_hops)));

    TacetBands in_band;
    UNROLLED for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const float bins = (float)(TACET_TILE_BANDS * tacet_band_width(band));
        vec_store(in_band.at + band, bins * vec_load(self->power.at + band));
    }
    write_mean_of_bands(in_band.at, input->tile_power);
}

static void track(TacetFeatures* self, const TacetPitchTable* table, const TacetBins* spectrum) {
    write_power(spectrum, &self->power);
    floor_update(&self->floor, &self->power);
    pitch_update(&self->pitch, table, spectrum, &self->power, &self->floor);
}

static void write_features(TacetFeatures* self, TacetStft* stft, const TacetFeatureInput* audio,
                           TacetNetworkInput* input) {
    TacetActivations* inputs = &input->features;
    TacetBands recent_power;
    write_recent_power(&audio->frame->now, &recent_power);
    // Empty bands, as at low rates, look the same however empty they are.
    const float negligible = 1e-9F * self->floor.loudness + TACET_TINY;
    TacetBands noise;
    choose_noise(&self->floor, audio->profile, negligible, &noise, inputs);
    write_levels(self, &recent_power, &noise, negligible, inputs);
    write_slow(self, 0.017F * (float)audio->stride, inputs);
    write_steady(&self->pitch, inputs);
    write_whole_frame(self, negligible, input);

    const size_t period = (size_t)lrintf(self->pitch.period_hops * (float)stft->hop);
    tacet_stft_analyse(stft, audio->end - period, TACET_VOICED_BINS, &audio->frame->period_ago);
    write_periodic(audio->frame, negligible, inputs);
}

const TacetFeatureKernels TACET_FOR_CPU(tacet_features) = {track, write_features, add_power};
