/// The forward pass, shared by playback and training.
///
/// No neuron's output ever reaches its own or an earlier layer. Context comes from how hidden
/// outputs are routed on their way forward: through a gated leaky integrator, averaged over the
/// tiles, or shifted to a neighbouring tile.
#ifndef TACET_NET_NETWORK_H
#define TACET_NET_NETWORK_H

#include "dsp/filter.h"
#include "dsp/music.h"
#include "net/model.h"

/// The first row of each kind of hidden neuron.
enum {
    /// Each of these is the gate of a leaky integrator of the matching TACET_ROUTE_VALUE neuron,
    /// and passes on that integrator's state.
    TACET_ROUTE_GATE = 0,
    TACET_ROUTE_MEAN = 12,
    TACET_ROUTE_FROM_BELOW = 20,
    TACET_ROUTE_FROM_ABOVE = 26,
    TACET_ROUTE_VALUE = 32, ///< From here on, plain rectifiers.
    TACET_INTEGRATORS = TACET_ROUTE_MEAN,
};

/// The first row of each output. The first seven have a row for each band of a tile.
enum {
    TACET_OUT_LOGIT = 0,             ///< The gain's logit is this,
    TACET_OUT_SNR_WEIGHT = 8,        ///< plus this times the band's level over the noise,
    TACET_OUT_MORE = 16,             ///< plus this if positive,
    TACET_OUT_LESS = 24,             ///< and in a cascade less this if positive,
    TACET_OUT_GATE = 32,             ///< through a leaky integrator with this gate.
    TACET_OUT_ECHO = TACET_OUT_LESS, ///< On a residual stream: the logit of the gain for late echo.
    TACET_OUT_ROTATION = 40,
    TACET_OUT_COMB = 48,
    TACET_OUT_ALL_LOGITS = 56, ///< Averaged over the tiles, and added to all logits.
    TACET_OUT_PRESENCE,
    TACET_OUT_SPEECH_SHARE, ///< Logarithms of the shares of the tile's power.
    TACET_OUT_NOISE_SHARE,
};

enum {
    /// A later network of a cascade reads the first features again, then the logits so far, then
    /// the last network's plain rectifiers in their own rows.
    TACET_CASCADE_LOGITS = TACET_ROUTE_VALUE - TACET_TILE_BANDS,
};

typedef float TacetIntegrators[TACET_INTEGRATORS][TACET_TILES];

/// Zeroed, it has heard nothing.
typedef struct {
    TACET_ALIGNED float logits[TACET_TILE_BANDS][TACET_TILES];
    TacetActivations residual; ///< What the inner networks last added to the stream.
    TacetIntegrators integrators[TACET_MAX_NETWORKS][TACET_LAYERS - 1];
    unsigned phase;    ///< Frames since the inner networks ran.
    unsigned networks; ///< How many ran last.
} TacetNetworkState;

/// What the network makes of one frame.
typedef struct {
    TacetGains gains;
    float presence;     ///< The probability of a voice or, from a detector, of music.
    float speech_power; ///< In the units of the tiles' power.
    float noise_power;
} TacetNetworkOutput;

/// Runs one layer of connections, and tells whether its sums can be trusted. The guard and the
/// trainer each keep their own weights.
typedef bool (*TacetMatmul)(void* weights, unsigned network, unsigned layer,
                            const TacetActivations* inputs, TacetActivations* sums);

/// A model as it is to run now.
typedef struct {
    TacetShape shape;
    unsigned networks; ///< How many of them run.
    unsigned stride;   ///< Hops from one run to the next.
    TacetMatmul matmul;
    void* weights;
} TacetRunner;

/// The room that a forward pass works in.
typedef struct {
    TacetActivations first;
    TacetActivations second;
    TacetActivations stream;
    TacetActivations outputs;
    float inverse_rms[TACET_TILES]; ///< What the stream was last normalised by.
} TacetWorkspace;

/// The inner networks of a residual stream run at most every 10 ms: once in this many frames.
static inline unsigned tacet_inner_frames(const TacetRunner* runner) {
    return runner->stride == 1 ? 2 : 1;
}

typedef struct {
    /// Whatever the sums are, NaN included, the output and the state stay finite and in range.
    /// Stops at a layer that cannot be trusted, leaves the output as it was, and returns false.
    bool (*forward)(const TacetRunner* runner, const TacetNetworkInput* input,
                    TacetWorkspace* workspace, TacetNetworkState* state,
                    TacetNetworkOutput* output);
} TacetNetworkKernel;

TACET_DECLARE_FOR_CPUS(TacetNetworkKernel, tacet_network);

#endif
