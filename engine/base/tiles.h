/// The form in which the spectrum meets the network: rows of values with one tile in each column.
#ifndef TACET_BASE_TILES_H
#define TACET_BASE_TILES_H

#include "base/memory.h"

enum { TACET_TILES = 16, TACET_ROWS = 64 };

/// One value for each neuron of a layer, on each tile. Four spare rows of zeros let the kernel
/// bound a damaged index with a mask.
typedef struct {
    TACET_ALIGNED float at[TACET_ROWS][TACET_TILES];
} TacetActivations;

#endif
