/// Moves values between bins, bands and tiles. Band widths are powers of two, so shuffles do it.
#ifndef TACET_DSP_BANDS_VEC_H
#define TACET_DSP_BANDS_VEC_H

#include "base/vector.h"
#include "dsp/bands.h"

/// Adds neighbouring values, which halves their count.
static inline void sum_pairs(const float* values, size_t count, float* sums) {
    for (size_t i = 0; i < count / 2; i += LANES) {
        const Vec low = vec_load(values + 2 * i);
        const Vec high = vec_load(values + 2 * i + LANES);
        vec_store(sums + i, vec_evens(low, high) + vec_odds(low, high));
    }
}

static inline void sum_voiced_bands(const float* bins, float* bands) {
    memcpy(bands, bins, TACET_FIRST_PAIR * sizeof *bins);
    sum_pairs(bins + TACET_FIRST_PAIR, TACET_VOICED_BINS - TACET_FIRST_PAIR,
              bands + TACET_FIRST_PAIR);
}

static inline void sum_bands(const float* bins, float* bands) {
    enum {
        UPPER = TACET_BANDED_BINS - TACET_VOICED_BINS,
        EIGHTS = TACET_FIRST_SIXTEEN - TACET_FIRST_EIGHT
    };
    TACET_ALIGNED float twos[UPPER / 2];
    TACET_ALIGNED float fours[UPPER / 4];
    TACET_ALIGNED float eights[UPPER / 8];
    sum_voiced_bands(bins, bands);
    sum_pairs(bins + TACET_VOICED_BINS, UPPER, twos);
    sum_pairs(twos, UPPER / 2, fours);
    sum_pairs(fours, UPPER / 4, eights);
    memcpy(bands + TACET_FIRST_EIGHT, eights, EIGHTS * sizeof *bins);
    sum_pairs(eights + EIGHTS, UPPER / 8 - EIGHTS, bands + TACET_FIRST_SIXTEEN);
}

/// The values of the bands that hold a vector of bins below TACET_VOICED_BINS.
static inline Vec voiced_bands_at(const float* bands, size_t bin) {
    if (bin < TACET_FIRST_PAIR) {
        return vec_load(bands + bin);
    }
    const Vec pairs = vec_load(bands + (bin + TACET_FIRST_PAIR) / 2);
    return vec_zip_low(pairs, pairs);
}

/// The same for any vector of bins from TACET_VOICED_BINS up.
static inline Vec upper_bands_at(const float* bands, size_t bin) {
    const size_t sixteens = tacet_band_first_bin(TACET_FIRST_SIXTEEN);
    if (bin >= sixteens) {
        return vec_all(bands[bin < TACET_BANDED_BINS ? TACET_FIRST_SIXTEEN + (bin - sixteens) / 16
                                                     : TACET_BANDS - 1]);
    }
    const float* eights = bands + TACET_FIRST_EIGHT + (bin - TACET_VOICED_BINS) / 8;
    return vec_evens(vec_all(eights[0]), vec_all(eights[LANES > 8]));
}

/// Reorders bands into eight rows, one for each place in a tile, with a tile in each column.
static inline void bands_to_tiles(const float* bands, float* rows) {
    for (size_t tile = 0; tile < TACET_BANDS / TACET_TILE_BANDS; tile += LANES) {
        Vec passes[4][TACET_TILE_BANDS];
        UNROLLED for (size_t i = 0; i < TACET_TILE_BANDS; ++i) {
            passes[0][i] = vec_load(bands + tile * TACET_TILE_BANDS + i * LANES);
        }
        UNROLLED for (size_t step = 0; step < 12; ++step) {
            const Vec* pair = &passes[step / 4][2 * (step % 4)];
            passes[step / 4 + 1][step % 4] = vec_evens(pair[0], pair[1]);
            passes[step / 4 + 1][step % 4 + 4] = vec_odds(pair[0], pair[1]);
        }
        UNROLLED for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
            vec_store(rows + place * (TACET_BANDS / TACET_TILE_BANDS) + tile, passes[3][place]);
        }
    }
}

static inline void tiles_to_bands(const float* rows, float* bands) {
    for (size_t tile = 0; tile < TACET_BANDS / TACET_TILE_BANDS; tile += LANES) {
        Vec passes[4][TACET_TILE_BANDS];
        UNROLLED for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
            passes[0][place] = vec_load(rows + place * (TACET_BANDS / TACET_TILE_BANDS) + tile);
        }
        UNROLLED for (size_t step = 0; step < 12; ++step) {
            const Vec* evens = &passes[step / 4][step % 4];
            passes[step / 4 + 1][2 * (step % 4)] = vec_zip_low(evens[0], evens[4]);
            passes[step / 4 + 1][2 * (step % 4) + 1] = vec_zip_high(evens[0], evens[4]);
        }
        UNROLLED for (size_t i = 0; i < TACET_TILE_BANDS; ++i) {
            vec_store(bands + tile * TACET_TILE_BANDS + i * LANES, passes[3][i]);
        }
    }
}

/// The power in all bins but the two that DC fills.
static inline float total_power(const TacetBands* density) {
    static const float above_dc[16] = {0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    Vec sum = vec_all(0);
    UNROLLED for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec weight =
            band < 16 ? vec_load(above_dc + band) : vec_all((float)tacet_band_width(band));
        sum += weight * vec_load(density->at + band);
    }
    return vec_total(sum)[0];
}

#endif
