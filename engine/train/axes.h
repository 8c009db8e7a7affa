/// The coordinates that RPROP works in.
///
/// RPROP moves each coordinate by itself, which is slow where gradients are correlated, and those
/// of neighbouring bands and neurons are. So a layer's gradient is first turned onto its principal
/// axes, over neurons and over inputs, and RPROP's move is turned back.
#ifndef TACET_TRAIN_AXES_H
#define TACET_TRAIN_AXES_H

#include "train/gradient.h"

typedef struct {
    float at[TACET_NEURONS][TACET_NEURONS];
} TacetSquare;

typedef struct {
    TacetSquare covariance;
    TacetSquare axes; ///< Orthonormal rows.
} TacetBasis;

typedef struct {
    TacetBasis neurons;
    TacetBasis inputs;
} TacetAxes;

/// Starts from the plain coordinates.
void tacet_axes_init(TacetAxes* self);

/// Moves the axes a little towards those of recent gradients, then turns `gradient` onto them.
void tacet_axes_follow(TacetAxes* self, TacetLayerValues* gradient);

/// Turns a move back to the plain coordinates.
void tacet_axes_turn_back(const TacetAxes* self, TacetLayerValues* move);

#endif
