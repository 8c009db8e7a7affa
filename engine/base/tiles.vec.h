/// Reads across the tiles of one row.
#ifndef TACET_BASE_TILES_VEC_H
#define TACET_BASE_TILES_VEC_H

#include "base/tiles.h"
#include "base/vector.h"

/// The sum over all tiles, in every lane.
static inline Vec row_total(const float* row) {
    Vec sum = vec_load(row);
    for (size_t tile = LANES; tile < TACET_TILES; tile += LANES) {
        sum += vec_load(row + tile);
    }
    return vec_total(sum);
}

static inline Vec row_mean(const float* row) {
    return row_total(row) * (1.0F / TACET_TILES);
}

/// Each tile's lower neighbour; zero for the lowest.
static inline Vec row_below(const float* row, size_t tile) {
    return vec_previous(tile > 0 ? vec_load(row + tile - LANES) : vec_all(0), vec_load(row + tile));
}

/// Each tile's upper neighbour; zero for the highest.
static inline Vec row_above(const float* row, size_t tile) {
    return vec_next(vec_load(row + tile),
                    tile + LANES < TACET_TILES ? vec_load(row + tile + LANES) : vec_all(0));
}

#endif
