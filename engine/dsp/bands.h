/// The 128 bands. In the short transform they are single bins up to 3 kHz, pairs up to 6, eights up
/// to 12 and sixteens up to 24. Each run of eight bands is one of the network's tiles.
#ifndef TACET_DSP_BANDS_H
#define TACET_DSP_BANDS_H

#include "base/memory.h"

enum {
    TACET_BANDS = 128,
    TACET_TILE_BANDS = 8,
    TACET_BANDED_BINS = 512, ///< Bins above these take the top band's gain.
    TACET_FIRST_PAIR = 64,
    TACET_FIRST_EIGHT = 96,
    TACET_FIRST_SIXTEEN = 112,
    /// The comb filter and phase correction reach this far.
    TACET_VOICED_BANDS = TACET_FIRST_EIGHT,
    TACET_VOICED_BINS = 128,
};

typedef struct {
    TACET_ALIGNED float at[TACET_BANDS];
} TacetBands;

static inline size_t tacet_band_width(size_t band) {
    return band < TACET_FIRST_PAIR      ? 1
           : band < TACET_FIRST_EIGHT   ? 2
           : band < TACET_FIRST_SIXTEEN ? 8
                                        : 16;
}

static inline size_t tacet_band_first_bin(size_t band) {
    const size_t width = tacet_band_width(band);
    return width == 1   ? band
           : width == 2 ? 64 + 2 * (band - TACET_FIRST_PAIR)
           : width == 8 ? 128 + 8 * (band - TACET_FIRST_EIGHT)
                        : 256 + 16 * (band - TACET_FIRST_SIXTEEN);
}

static inline float tacet_band_hz(size_t band, float bin_hz) {
    return bin_hz *
           ((float)tacet_band_first_bin(band) + 0.5F * (float)(tacet_band_width(band) - 1));
}

/// How many bands lie wholly within the first `bins` bins.
static inline size_t tacet_bands_within(size_t bins) {
    size_t count = TACET_BANDS;
    while (tacet_band_first_bin(count - 1) + tacet_band_width(count - 1) > bins) {
        --count;
    }
    return count;
}

#endif
