/// Backpropagation through time, from the gradient for a frame's filter to that for the weights.
#ifndef TACET_TRAIN_BACKWARD_H
#define TACET_TRAIN_BACKWARD_H

#include "net/network.h"
#include "train/gradient.h"

/// Every run of one layer. Each array has a zeroed element before its first.
typedef struct {
    TacetRecord* inputs;
    TacetRecord* sums;
    float (*inverse_rms)[TACET_TILES];
} TacetLayerTape;

/// One frame in which the model ran.
typedef struct {
    TacetActivations outputs;
    TacetNetworkOutput output;
    float now[2][TACET_BANDED_BINS]; ///< Real parts, then imaginary.
    float period_ago[2][TACET_VOICED_BINS];
    float logits[TACET_TILE_BANDS][TACET_TILES];
    float tile_power[TACET_TILES];
    size_t hop;
    float presence_gradient; ///< For its logit,
    float speech_gradient;   ///< and these for the logarithms of the powers.
    float noise_gradient;
} TacetFrameTape;

/// A backward pass over one example.
typedef struct {
    TacetActivations deltas[TACET_BLOCK_FRAMES];
    TacetActivations outer[TACET_BLOCK_FRAMES]; ///< For the first network's outputs or stream.
    TacetActivations inner[TACET_BLOCK_FRAMES]; ///< For what a later network reads.
    TacetRecord scratch[TACET_BLOCK_FRAMES];
    TacetNetworkState carried; ///< The gradient for each integrator's state.
    TacetLayer transposed[TACET_MAX_NETWORKS][TACET_LAYERS];
    TacetLayerTape layers[TACET_MAX_NETWORKS][TACET_LAYERS];
    TacetBins bins;
    const TacetFrameTape* frames; ///< Has a zeroed element before its first.
    TacetRunner runner;
    TacetLimits limits;
    TacetStft* stft;
    const float* synthesis;       ///< The synthesis window, in its place in a frame.
    const float* sample_gradient; ///< For the output, with a lead; NULL for a detector.
    TacetLayerValues* gradient;   ///< [network][layer]
} TacetBackward;

typedef struct {
    /// Adds to the gradient. Blocks must come last first, and start at even frames.
    void (*run)(TacetBackward* self, size_t first, size_t count);
} TacetBackwardKernel;

TACET_DECLARE_FOR_CPUS(TacetBackwardKernel, tacet_backward);

#endif
