/// The paper's layer: y = xG, then z = y A'W, through a redundant middle layer of 120 neurons.
#ifndef TACET_GUARD_CODED_H
#define TACET_GUARD_CODED_H

#include "guard/code.h"

typedef struct {
    TACET_ALIGNED float weights[TACET_CODE_LENGTH][TACET_MESSAGE_ROOM]; ///< A'W: [middle][neuron]
    float biases[TACET_NEURONS][TACET_TILES];
} TacetCodedLayer;

typedef struct {
    /// Prunes the layer to `level`, then codes what is left.
    void (*load)(TacetCodedLayer* self, const TacetCode* code, const TacetStoredLayer* stored,
                 const TacetRanking* ranking, unsigned level);
    void (*run)(const TacetCodedLayer* self, const TacetCode* code, const TacetActivations* inputs,
                TacetActivations* sums);
} TacetCodedKernel;

TACET_DECLARE_FOR_CPUS(TacetCodedKernel, tacet_coded);

#endif
