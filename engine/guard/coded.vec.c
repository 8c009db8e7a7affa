// G is Q times the root of 2, so A = inverse(GG') G is Q over the root of 2.
#include "guard/coded.h"

#include "guard/combine.vec.h"

#include <math.h>

static void load(TacetCodedLayer* self, const TacetCode* code, const TacetStoredLayer* stored,
                 const TacetRanking* ranking, unsigned level) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        float pruned[TACET_NEURONS] = {0};
        for (size_t rank = 0; rank < ranking->kept[level][group]; ++rank) {
            const size_t input = ranking->inputs[group][rank];
            pruned[input] =
                TACET_GRID_STEP / (float)M_SQRT2 * (float)stored->weights[neuron][input];
        }
        TacetCodeRow column;
        combine_rows(code->rows, TACET_CODE_ROOM, (Factors){pruned, 1, TACET_NEURONS}, column.at);
        for (size_t middle = 0; middle < TACET_CODE_LENGTH; ++middle) {
            self->weights[middle][neuron] = column.at[middle];
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            self->biases[neuron][tile] = TACET_GRID_STEP * (float)stored->biases[tile][neuron];
        }
    }
    for (size_t middle = 0; middle < TACET_CODE_LENGTH; ++middle) {
        for (size_t spare = TACET_NEURONS; spare < TACET_MESSAGE_ROOM; ++spare) {
            self->weights[middle][spare] = 0;
        }
    }
}

static void run(const TacetCodedLayer* self, const TacetCode* code, const TacetActivations* inputs,
                TacetActivations* sums) {
    // One matrix at a time, because the first-level cache will not hold both.
    TacetCodeRow y[TACET_TILES];
    for (size_t tile = 0; tile < TACET_TILES; ++tile) {
        const Factors x = {(const float*)inputs + tile, TACET_TILES, TACET_NEURONS};
        combine_rows(code->rows, TACET_CODE_ROOM, x, y[tile].at);
        for (size_t middle = 0; middle < TACET_CODE_ROOM; ++middle) {
            y[tile].at[middle] *= (float)M_SQRT2;
        }
    }
    for (size_t tile = 0; tile < TACET_TILES; ++tile) {
        TACET_ALIGNED float z[TACET_MESSAGE_ROOM];
        combine_rows(self->weights, TACET_MESSAGE_ROOM, (Factors){y[tile].at, 1, TACET_CODE_LENGTH},
                     z);
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            sums->at[neuron][tile] = z[neuron] + self->biases[neuron][tile];
        }
    }
}

const TacetCodedKernel TACET_FOR_CPU(tacet_coded) = {load, run};
