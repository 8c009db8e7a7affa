#include "net/ranking.h"

#include <string.h>

enum { BUNDLES = TACET_GROUPS * TACET_NEURONS, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static size_t digit_of(float saliency, unsigned shift) {
    uint32_t bits;
    memcpy(&bits, &saliency, sizeof bits);
    return (~bits >> shift) % DIGITS;
}

// A radix sort: floats that are not negative order as their bits do. With qsort, ranking would be
// most of the time that a denoiser takes to start.
void tacet_rank(const float* saliencies, size_t count, uint16_t* order) {
    uint16_t previous[TACET_CONNECTIONS];
    for (size_t i = 0; i < count; ++i) {
        order[i] = (uint16_t)i;
    }
    for (unsigned shift = 0; shift < 32; shift += DIGIT_BITS) {
        uint16_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; ++i) {
            ++starts[digit_of(saliencies[i], shift) + 1];
        }
        for (size_t digit = 0; digit < DIGITS; ++digit) {
            starts[digit + 1] = (uint16_t)(starts[digit + 1] + starts[digit]);
        }
        memcpy(previous, order, count * sizeof *order);
        for (size_t i = 0; i < count; ++i) {
            order[starts[digit_of(saliencies[previous[i]], shift)]++] = previous[i];
        }
    }
}

void tacet_rank_layer(const TacetStoredLayer* stored, TacetRanking* ranking) {
    // These sums are whole numbers below 2^24, so every platform ranks alike.
    float energies[TACET_GROUPS][TACET_NEURONS] = {0};
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            const float weight = stored->weights[neuron][input];
            energies[neuron / TACET_GROUP_SIZE][input] += weight * weight;
        }
    }
    uint16_t order[BUNDLES];
    tacet_rank((const float*)energies, BUNDLES, order);

    uint8_t kept[TACET_GROUPS] = {0};
    size_t taken = 0;
    for (size_t level = 0; level <= TACET_FULL_LEVEL; ++level) {
        for (; taken < level * BUNDLES / TACET_FULL_LEVEL; ++taken) {
            const size_t group = order[taken] / TACET_NEURONS;
            ranking->inputs[group][kept[group]++] = (uint8_t)(order[taken] % TACET_NEURONS);
        }
        memcpy(ranking->kept[level], kept, sizeof kept);
    }
}
