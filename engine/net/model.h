/// What a model holds.
#ifndef TACET_NET_MODEL_H
#define TACET_NET_MODEL_H

#include "dsp/stft.h"
#include "net/layer.h"

#include <tacet/model.h>

/// How a chain's networks are joined. A single network is a cascade of one.
typedef enum {
    TACET_CASCADE,  ///< Each network adds to the outputs of the one before.
    TACET_RESIDUAL, ///< The others add to a residual stream inside the first.
    TACET_TOPOLOGIES,
} TacetTopology;

/// All that must be known to run a model's weights.
typedef struct {
    unsigned networks;
    TacetTopology topology;
    TacetTransform transform;
    TacetPurpose purpose;
} TacetShape;

enum {
    TACET_MODEL_VERSION = 2,
    /// The error table's rows run from -5 to 35 dB SNR.
    TACET_TABLE_ROWS = 9,
    TACET_TABLE_FIRST_DB = -5,
    TACET_TABLE_STEP_DB = 5,
    TACET_VERSION_1_NETWORKS = 4, ///< At most.
    /// No model is run on fewer sixteenths of its connections.
    TACET_LEAST_SHARE = 3,
};

typedef struct {
    TacetStoredLayer layers[TACET_LAYERS];
    TacetRanking rankings[TACET_LAYERS]; ///< Derived from the weights.
} TacetStoredNetwork;

/// Mean squared errors at one SNR, over the clean power.
typedef struct {
    float whole;                       ///< With every connection.
    float added[TACET_FULL_LEVEL + 1]; ///< By running only this many sixteenths of them.
} TacetErrorRow;

struct TacetModel {
    unsigned version;
    TacetShape shape;
    /// The error table as the file has it, in hundredths of a dB; see docs/formats.md.
    int16_t table[TACET_TABLE_ROWS][TACET_VERSION_1_NETWORKS * TACET_FULL_LEVEL];
    TacetErrorRow errors[TACET_TABLE_ROWS]; ///< Derived from the table.
    TacetStoredNetwork networks[];
};

/// Returns a zeroed model of the present version for tacet_model_free, or NULL.
TacetModel* tacet_model_new(TacetShape shape);

/// Derives the rankings and the errors.
void tacet_model_derive(TacetModel* self);

/// Reads a file that is known to be whole, without the time that its checksum takes.
TacetStatus tacet_model_unpack(const void* bytes, size_t size, TacetModel** out);

/// Unpacks the built-in model that tells from a transform's features whether there is music.
TacetStatus tacet_model_detector(TacetTransform transform, TacetModel** out);

/// A budget counts sixteenths of a network, through the whole chain.
static inline unsigned tacet_model_full_budget(const TacetModel* self) {
    return self->shape.networks * TACET_FULL_LEVEL;
}

/// Spends a budget of at least 1 on the chain, earliest network first.
static inline TacetEffort tacet_budget_effort(unsigned budget) {
    return (TacetEffort){(budget - 1) / TACET_FULL_LEVEL + 1, (budget - 1) % TACET_FULL_LEVEL + 1};
}

#endif
