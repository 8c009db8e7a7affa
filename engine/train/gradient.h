/// Backpropagation through one layer of connections, a block of frames at a time.
#ifndef TACET_TRAIN_GRADIENT_H
#define TACET_TRAIN_GRADIENT_H

#include "net/matmul.h"

/// The most frames in a block. More would leave the cache, and could overflow a sum.
enum { TACET_BLOCK_FRAMES = 64 };

/// A number for each weight and bias of a layer: their values, or a gradient.
typedef struct {
    float weights[TACET_NEURONS][TACET_NEURONS]; ///< [neuron][input]
    float biases[TACET_TILES][TACET_NEURONS];
} TacetLayerValues;

/// Activations times TACET_INPUT_SCALE, as the forward pass rounds them.
typedef struct {
    TACET_ALIGNED int16_t at[TACET_NEURONS][TACET_TILES];
} TacetRecord;

/// Rounds to the grid that models are stored on.
void tacet_layer_round(const TacetLayerValues* values, TacetStoredLayer* stored);

/// Makes the layer that, run whole, takes a gradient for `layer`'s sums to one for its inputs.
void tacet_layer_transpose(const TacetLayer* layer, unsigned level, TacetLayer* transposed);

/// Gives the connections that did not run the gradient that they had `before`.
void tacet_gradient_prune(TacetLayerValues* gradient, const TacetLayerValues* before,
                          const TacetRanking* ranking, unsigned level);

/// One layer over a block.
typedef struct {
    const TacetRecord* inputs;
    TacetActivations* deltas;     ///< The gradient for the sums, replaced by that for the inputs,
    const TacetLayer* transposed; ///< unless this is NULL.
    size_t count;
    TacetRecord* scratch; ///< For `count` frames.
} TacetLayerBlock;

typedef struct {
    void (*record)(const TacetActivations* activations, TacetRecord* record);
    /// Adds the block's share to `gradient`.
    void (*backward)(const TacetLayerBlock* block, TacetLayerValues* gradient);
} TacetGradientKernel;

TACET_DECLARE_FOR_CPUS(TacetGradientKernel, tacet_gradient);

#endif
