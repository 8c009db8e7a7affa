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
        vec_store(sums + i, vec_pair_sums(low, high));
    }
}

/// Sums each run of `width` values, a constant power of two, into one of LANES results.
ALWAYS_INLINE static inline Vec sum_runs(const float* values, size_t width) {
    const size_t count = width < LANES ? width : LANES;
    const size_t vectors_a_run = width / count;
    Vec sums[LANES];
    UNROLLED for (size_t i = 0; i < width; ++i) {
        const Vec vector = vec_load(values + i * LANES);
        sums[i / vectors_a_run] = i % vectors_a_run > 0 ? sums[i / vectors_a_run] + vector : vector;
    }
    UNROLLED for (int round = __builtin_ctz((unsigned)count); round > 0; --round) {
        UNROLLED for (size_t i = 0; i < (size_t)1 << (round - 1); ++i) {
            sums[i] = vec_pair_sums(sums[2 * i], sums[2 * i + 1]);
        }
    }
    return sums[0];
}

/// The sums of the bins in a vector of bands, which starts at a constant.
ALWAYS_INLINE static inline Vec sum_bands_at(const float* bins, size_t band) {
    const float* first = bins + tacet_band_first_bin(band);
    const size_t width = tacet_band_width(band);
    return width == 1   ? vec_load(first)
           : width == 2 ? sum_runs(first, 2)
           : width == 8 ? sum_runs(first, 8)
                        : sum_runs(first, 16);
}

static inline void sum_voiced_bands(const float* bins, float* bands) {
    UNROLLED for (size_t band = 0; band < TACET_VOICED_BANDS; band += LANES) {
        vec_store(bands + band, sum_bands_at(bins, band));
    }
}

static inline void sum_bands(const float* bins, float* bands) {
    UNROLLED for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        vec_store(bands + band, sum_bands_at(bins, band));
    }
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

/// Where a vector holds one tile, a square's transposition does the next two functions' work.
enum { TRANSPOSING_STEPS = LANES == TACET_TILE_BANDS ? 0 : 12 };

/// Reorders bands into eight rows, one for each place in a tile, with a tile in each column.
static inline void bands_to_tiles(const float* bands, float* rows) {
    for (size_t tile = 0; tile < TACET_BANDS / TACET_TILE_BANDS; tile += LANES) {
        Vec passes[4][TACET_TILE_BANDS];
        UNROLLED for (size_t i = 0; i < TACET_TILE_BANDS; ++i) {
            passes[0][i] = vec_load(bands + tile * TACET_TILE_BANDS + i * LANES);
        }
#if LANES == 8
        vec_transpose(passes[0]);
#endif
        UNROLLED for (int step = 0; step < TRANSPOSING_STEPS; ++step) {
            const Vec* pair = &passes[step / 4][2 * (step % 4)];
            passes[step / 4 + 1][step % 4] = vec_evens(pair[0], pair[1]);
            passes[step / 4 + 1][step % 4 + 4] = vec_odds(pair[0], pair[1]);
        }
        UNROLLED for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
            vec_store(rows + place * (TACET_BANDS / TACET_TILE_BANDS) + tile,
                      passes[TRANSPOSING_STEPS / 4][place]);
        }
    }
}

static inline void tiles_to_bands(const float* rows, float* bands) {
    for (size_t tile = 0; tile < TACET_BANDS / TACET_TILE_BANDS; tile += LANES) {
        Vec passes[4][TACET_TILE_BANDS];
        UNROLLED for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
            passes[0][place] = vec_load(rows + place * (TACET_BANDS / TACET_TILE_BANDS) + tile);
        }
#if LANES == 8
        vec_transpose(passes[0]);
#endif
        UNROLLED for (int step = 0; step < TRANSPOSING_STEPS; ++step) {
            const Vec* evens = &passes[step / 4][step % 4];
            passes[step / 4 + 1][2 * (step % 4)] = vec_zip_low(evens[0], evens[4]);
            passes[step / 4 + 1][2 * (step % 4) + 1] = vec_zip_high(evens[0], evens[4]);
        }
        UNROLLED for (size_t i = 0; i < TACET_TILE_BANDS; ++i) {
            vec_store(bands + tile * TACET_TILE_BANDS + i * LANES,
                      passes[TRANSPOSING_STEPS / 4][i]);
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
