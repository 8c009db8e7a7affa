/// The shape of the 60x4 network, and one layer of connections in its stored and running forms.
///
/// The same network runs on each of 16 tiles of the spectrum, one tile a vector lane.
#ifndef TACET_NET_LAYER_H
#define TACET_NET_LAYER_H

#include "base/tiles.h"

#include <stdint.h>

enum {
    TACET_NEURONS = 60,
    TACET_LAYERS = 3, ///< Layers of connections, between four layers of neurons.
    TACET_CONNECTIONS = TACET_LAYERS * TACET_NEURONS * TACET_NEURONS,
    /// The unit of pruning is a bundle: the connections from one input to a group of neurons.
    TACET_GROUP_SIZE = 6,
    TACET_GROUPS = TACET_NEURONS / TACET_GROUP_SIZE,
    /// A layer at pruning level n keeps n sixteenths of its bundles.
    TACET_FULL_LEVEL = 16,
    TACET_GRID_LIMIT = 511,
};

/// Weights and biases are whole multiples of this, up to TACET_GRID_LIMIT either way.
#define TACET_GRID_STEP (1.0F / 128)

/// A layer's inputs are multiplied by this and rounded to 16 bits, so they saturate at 32.
#define TACET_INPUT_SCALE 1024.0F

/// A layer as a model stores it, in grid steps.
typedef struct {
    int16_t weights[TACET_NEURONS][TACET_NEURONS]; ///< [neuron][input]
    int16_t biases[TACET_TILES][TACET_NEURONS];
} TacetStoredLayer;

/// A layer's bundles in order of falling magnitude, so that pruning only shortens loops.
typedef struct {
    uint8_t inputs[TACET_GROUPS][TACET_NEURONS];      ///< [group][rank]
    uint8_t kept[TACET_FULL_LEVEL + 1][TACET_GROUPS]; ///< [level][group]: how many bundles run.
} TacetRanking;

/// A layer as the kernel runs it. The kernel is safe whatever its bytes are.
typedef struct {
    TACET_ALIGNED int16_t biases[TACET_NEURONS][TACET_TILES];
    /// [group][rank / 2][neuron in the group][rank % 2]
    int16_t weights[TACET_GROUPS][TACET_NEURONS / 2][TACET_GROUP_SIZE][2];
    TacetRanking ranking;
} TacetLayer;

/// How much of a chain runs.
typedef struct {
    unsigned networks;
    unsigned level; ///< Of the last network; those before it run whole.
} TacetEffort;

static inline unsigned tacet_network_level(TacetEffort effort, unsigned network) {
    return network + 1 == effort.networks ? effort.level : TACET_FULL_LEVEL;
}

/// Lays a stored layer out for the kernel. It writes every byte.
void tacet_layer_load(TacetLayer* self, const TacetStoredLayer* stored,
                      const TacetRanking* ranking);

#endif
