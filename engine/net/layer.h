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
    TACET_MAX_STAGES = 4, ///< Networks in a model's chain.
    /// The unit of pruning is a bundle: the connections from one input to a group of neurons.
    TACET_GROUP_SIZE = 6,
    TACET_GROUPS = TACET_NEURONS / TACET_GROUP_SIZE,
    /// A layer at pruning level n keeps n sixteenths of its bundles.
    TACET_FULL_LEVEL = 16,
    TACET_GRID_LIMIT = 511,
};

/// Weights and biases are whole multiples of this, up to TACET_GRID_LIMIT either way.
#define TACET_GRID_STEP (1.0F / 128)

/// A layer as a model stores it, in grid steps.
typedef struct {
    int16_t weights[TACET_NEURONS][TACET_NEURONS]; ///< [neuron][input]
    int16_t biases[TACET_TILES][TACET_NEURONS];
} TacetStoredLayer;

/// How many of its bundles each group runs.
typedef struct {
    uint8_t bundles[TACET_GROUPS];
} TacetKept;

/// A damaged count must not take a kernel past the end of its group.
static inline size_t tacet_kept_bundles(const TacetKept* self, size_t group) {
    return self->bundles[group] < TACET_NEURONS ? self->bundles[group] : TACET_NEURONS;
}

/// A layer's bundles in order of falling magnitude, so that pruning only shortens loops.
typedef struct {
    uint8_t inputs[TACET_GROUPS][TACET_NEURONS]; ///< [group][rank]
    TacetKept kept[TACET_FULL_LEVEL + 1];        ///< [level]
} TacetRanking;

/// A layer as the kernel runs it.
typedef struct {
    TACET_ALIGNED float biases[TACET_NEURONS][TACET_TILES];
    float weights[TACET_GROUPS][TACET_NEURONS][TACET_GROUP_SIZE]; ///< [group][rank][member]
    /// [group][rank]. The kernel is safe with any byte here.
    uint8_t inputs[TACET_GROUPS][TACET_NEURONS];
} TacetLayer;

/// How much of a chain runs.
typedef struct {
    unsigned stages;
    unsigned level; ///< Of the last stage; those before it run whole.
} TacetEffort;

static inline unsigned tacet_stage_level(TacetEffort effort, unsigned stage) {
    return stage + 1 == effort.stages ? effort.level : TACET_FULL_LEVEL;
}

/// Lays a stored layer out for the kernel.
void tacet_layer_load(TacetLayer* self, const TacetStoredLayer* stored,
                      const TacetRanking* ranking);

#endif
