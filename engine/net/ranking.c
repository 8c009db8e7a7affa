#include "net/ranking.h"

#include <stdlib.h>

enum { BUNDLES = TACET_GROUPS * TACET_NEURONS };

typedef struct {
    float saliency;
    uint16_t index;
} Entry;

static int largest_first(const void* left, const void* right) {
    const Entry* a = left;
    const Entry* b = right;
    const int order = (a->saliency < b->saliency) - (a->saliency > b->saliency);
    return order ? order : a->index - b->index;
}

void tacet_rank(const float* saliencies, size_t count, uint16_t* order) {
    Entry entries[TACET_CONNECTIONS];
    for (size_t i = 0; i < count; ++i) {
        entries[i] = (Entry){saliencies[i], (uint16_t)i};
    }
    qsort(entries, count, sizeof *entries, largest_first);
    for (size_t i = 0; i < count; ++i) {
        order[i] = entries[i].index;
    }
}

void tacet_rank_layer(const TacetStoredLayer* stored, TacetRanking* ranking) {
    // These sums are whole numbers below 2^24, so every platform ranks alike.
    float energies[BUNDLES] = {0};
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            const float weight = stored->weights[neuron][input];
            energies[neuron / TACET_GROUP_SIZE * TACET_NEURONS + input] += weight * weight;
        }
    }
    uint16_t order[BUNDLES];
    tacet_rank(energies, BUNDLES, order);

    TacetKept kept = {0};
    size_t taken = 0;
    for (size_t level = 0; level <= TACET_FULL_LEVEL; ++level) {
        for (; taken < level * BUNDLES / TACET_FULL_LEVEL; ++taken) {
            const size_t group = order[taken] / TACET_NEURONS;
            ranking->inputs[group][kept.bundles[group]++] = (uint8_t)(order[taken] % TACET_NEURONS);
        }
        ranking->kept[level] = kept;
    }
}
