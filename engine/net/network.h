/// The forward pass, shared by playback and training.
///
/// No neuron's output ever reaches its own or an earlier layer. Context comes from how hidden
/// outputs are routed on their way forward: smoothed in time, averaged over the tiles, or passed to
/// a neighbouring tile.
#ifndef TACET_NET_NETWORK_H
#define TACET_NET_NETWORK_H

#include "dsp/filter.h"
#include "net/layer.h"

/// The first row of each kind of hidden neuron.
enum {
    /// Each of these sets how fast a memory follows the matching TACET_ROUTE_VALUE neuron, and
    /// passes on that memory.
    TACET_ROUTE_MEMORY = 0,
    TACET_ROUTE_MEAN = 12,
    TACET_ROUTE_FROM_BELOW = 20,
    TACET_ROUTE_FROM_ABOVE = 26,
    TACET_ROUTE_VALUE = 32, ///< From here on, plain rectifiers.
    TACET_MEMORIES = TACET_ROUTE_MEAN,
};

/// The first row of each output. The first seven have a row for each band of a tile.
enum {
    TACET_OUT_ODDS = 0,  ///< The gain's log odds are this,
    TACET_OUT_SLOPE = 8, ///< plus this times the band's level over the noise,
    TACET_OUT_MORE = 16, ///< plus this if positive,
    TACET_OUT_LESS = 24, ///< less this if positive,
    TACET_OUT_PACE = 32, ///< smoothed at this pace.
    TACET_OUT_TURN = 40,
    TACET_OUT_COMB = 48,
    TACET_OUT_ALL_ODDS = 56, ///< Averaged over the tiles, and added to all log odds.
    TACET_OUT_VOICE,
    TACET_OUT_SPEECH_SHARE, ///< Logarithms of the shares of the tile's power.
    TACET_OUT_NOISE_SHARE,
};

/// A later network of a chain reads the first features again, then the log odds so far, then the
/// last network's plain rectifiers in their own rows.
enum { TACET_CHAIN_ODDS = TACET_ROUTE_VALUE - TACET_TILE_BANDS };

/// Zeroed, it has heard nothing.
typedef struct {
    TACET_ALIGNED float hidden[TACET_MAX_STAGES][TACET_LAYERS - 1][TACET_MEMORIES][TACET_TILES];
    float odds[TACET_TILE_BANDS][TACET_TILES];
} TacetNetworkMemory;

/// What the network makes of one hop.
typedef struct {
    TacetGains gains;
    float voice;
    float speech_power; ///< In the units of the tiles' power.
    float noise_power;
} TacetVerdict;

/// Runs one layer of connections, and tells whether its sums can be trusted. The guard and the
/// trainer each keep their own weights.
typedef bool (*TacetConnect)(void* weights, unsigned stage, unsigned layer,
                             const TacetActivity* inputs, TacetActivity* sums);

/// One forward pass: what it reads, and the room that it works in.
typedef struct {
    TacetActivity features;
    TacetActivity first;
    TacetActivity second;
    TacetActivity outputs; ///< The output layers' sums, added up over the chain.
    TacetConnect connect;
    void* weights;
    unsigned stages;
} TacetPass;

typedef struct {
    /// Whatever the sums are, NaN included, the verdict and the memory stay finite and in range.
    /// Stops at a layer that cannot be trusted, leaves the verdict as it was, and returns false.
    bool (*forward)(TacetPass* pass, const float* tile_power, TacetNetworkMemory* memory,
                    TacetVerdict* verdict);
} TacetNetworkKernel;

TACET_DECLARE_FOR_CPUS(TacetNetworkKernel, tacet_network);

#endif
