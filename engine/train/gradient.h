/// Backpropagation through one layer of connections.
#ifndef TACET_TRAIN_GRADIENT_H
#define TACET_TRAIN_GRADIENT_H

#include "base/cpu.h"
#include "net/layer.h"

/// A number for each weight and bias of a layer: their values, or a gradient.
typedef struct {
    float weights[TACET_NEURONS][TACET_NEURONS]; ///< [neuron][input]
    float biases[TACET_TILES][TACET_NEURONS];
} TacetLayerValues;

/// One run of a layer. The backward pass replaces the sums with the gradient for them.
typedef struct {
    TacetActivity inputs;
    TacetActivity sums;
    float padding[TACET_TILES]; ///< Or the same row of every tape would share one cache set.
} TacetLayerTape;

/// Rounds to the grid that models are stored on.
void tacet_layer_round(const TacetLayerValues* values, TacetStoredLayer* stored);

/// Makes the layer that, run whole, takes a gradient for `layer`'s sums to one for its inputs.
void tacet_layer_transpose(const TacetLayer* layer, const TacetKept* kept, TacetLayer* transposed);

/// Zeroes the gradient of the connections that did not run.
void tacet_gradient_prune(TacetLayerValues* gradient, const TacetLayer* layer,
                          const TacetKept* kept);

typedef struct {
    /// Adds the gradient from `count` runs, whose tapes lie `stride` apart.
    void (*add)(const TacetLayerTape* tapes, size_t count, size_t stride,
                TacetLayerValues* gradient);
} TacetGradientKernel;

TACET_DECLARE_FOR_CPUS(TacetGradientKernel, tacet_gradient);

#endif
