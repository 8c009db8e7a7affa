/// The coordinates that RPROP works in.
///
/// RPROP moves each coordinate by itself, which is slow where gradients are correlated, and those
/// of neighbouring bands and neurons are. So a layer's gradient is first rotated onto its principal
/// axes, over neurons and over inputs, and RPROP's move is rotated back. The idea is
/// SOAP's (Vyas et al., "SOAP: Improving and Stabilizing Shampoo using Adam", 2024).
#ifndef TACET_TRAIN_AXES_H
#define TACET_TRAIN_AXES_H

#include "train/gradient.h"

typedef struct {
    TACET_ALIGNED float at[TACET_NEURONS][TACET_ROWS]; ///< Rows are padded with zeros.
} TacetSquare;

typedef struct {
    TacetSquare covariance;
    TacetSquare axes; ///< Orthonormal rows.
} TacetBasis;

typedef struct {
    TacetBasis neurons;
    TacetBasis inputs;
} TacetAxes;

typedef struct {
    /// Starts from the plain coordinates.
    void (*init)(TacetAxes* self);
    /// Moves the axes a little towards those of recent gradients, then rotates `gradient` onto
    /// them.
    void (*follow)(TacetAxes* self, TacetLayerValues* gradient);
    /// Rotates a move back to the plain coordinates.
    void (*rotate_back)(const TacetAxes* self, TacetLayerValues* move);
} TacetAxesKernel;

TACET_DECLARE_FOR_CPUS(TacetAxesKernel, tacet_axes);

#endif
