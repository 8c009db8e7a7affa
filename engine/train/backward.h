/// The backward pass through one hop: the mirror of dsp/filter.vec.c and net/network.vec.c.
#ifndef TACET_TRAIN_BACKWARD_H
#define TACET_TRAIN_BACKWARD_H

#include "net/connect.h"
#include "net/network.h"
#include "train/gradient.h"

/// What the forward pass leaves of one hop, beside its layers' tapes.
typedef struct {
    TACET_ALIGNED float now[2][TACET_BANDED_BINS]; ///< Real parts, then imaginary.
    float period_ago[2][TACET_VOICED_BINS];
    float odds[TACET_TILE_BANDS][TACET_TILES];
    float tile_power[TACET_TILES];
    TacetVerdict verdict;
    /// The gradient for the voice's log odds, and for the logarithms of the two powers.
    float voice_slope;
    float speech_slope;
    float noise_slope;
} TacetHopTape;

/// One hop and its layers, [stage][layer]. An output layer's tape holds the chain's sums so far.
typedef struct {
    const TacetHopTape* hop;
    TacetLayerTape* layers;
} TacetHopView;

/// The state of a backward pass, which runs from the last hop to the first.
typedef struct {
    TacetLayer transposed[TACET_MAX_STAGES][TACET_LAYERS];
    TacetNetworkMemory memory_slope;
    TacetActivity output_slope;
    TacetActivity input_slope;
    const TacetConnectKernel* connect;
    unsigned stages;
    float floor;
} TacetBackward;

typedef struct {
    /// Takes the gradient for the spectrum that was removed with no gate, and leaves the
    /// gradient for each layer's sums in its tape.
    void (*run)(TacetBackward* self, const TacetBins* removed_slope, TacetHopView now,
                TacetHopView before);
} TacetBackwardKernel;

TACET_DECLARE_FOR_CPUS(TacetBackwardKernel, tacet_backward);

#endif
