// Fletcher's checksum on 64-bit lanes: a sum, and a sum of the sums that knows each word's place.
#include "guard/seal.h"

#include "base/vector.h"

typedef uint64_t Words __attribute__((vector_size(LANES * 4), may_alias));

enum { BLOCK_VECTORS = TACET_SEAL_BLOCK / sizeof(Words) };

typedef struct {
    Words plain;
    Words placed;
} Chain;

/// Four chains hide the latency of an addition. As an array, GCC would keep them in memory.
typedef struct {
    Chain first, second, third, fourth;
} Sums;

static inline void add(Chain* chain, Words words) {
    chain->plain += words;
    chain->placed += chain->plain;
}

static inline void add_blocks(Sums* sums, const void* memory, size_t from, size_t to) {
    for (size_t block = from; block < to; ++block) {
        const Words* words = (const Words*)memory + block * BLOCK_VECTORS;
        for (size_t i = 0; i < BLOCK_VECTORS; i += 4) {
            add(&sums->first, words[i]);
            add(&sums->second, words[i + 1]);
            add(&sums->third, words[i + 2]);
            add(&sums->fourth, words[i + 3]);
        }
    }
}

static inline Words rotated(Words words, unsigned bits) {
    return words << bits | words >> (64 - bits);
}

// The rotations differ, so that changes to different sums cannot readily cancel.
static inline Words folded(Chain chain, unsigned index) {
    return rotated(chain.plain, 1 + 3 * index) ^ rotated(chain.placed, 25 + 11 * index);
}

// The complement keeps a seal that was erased along with its memory from matching.
static inline void fold(const Sums* sums, TacetSeal* seal) {
    const Words all = ~(folded(sums->first, 0) ^ folded(sums->second, 1) ^ folded(sums->third, 2) ^
                        folded(sums->fourth, 3));
    *seal = (TacetSeal){0};
    memcpy(seal, &all, sizeof all);
}

static void blocks(const void* memory, size_t count, TacetSeal* seal) {
    Sums sums = {0};
    add_blocks(&sums, memory, 0, count);
    fold(&sums, seal);
}

_Static_assert(offsetof(TacetLayer, biases) < offsetof(TacetLayer, weights) &&
                   offsetof(TacetLayer, weights) < offsetof(TacetLayer, inputs),
               "in_use takes all that lies before and after the weights to be in use");

static void in_use(const TacetWorkingCopy* copy, unsigned level, TacetSeal* seal) {
    const size_t bundle_bytes = sizeof copy->layer.weights[0][0];
    Sums sums = {0};
    size_t from = 0;
    size_t start = offsetof(TacetLayer, weights);
    for (size_t group = 0; group < TACET_GROUPS; ++group) {
        const size_t kept = tacet_kept_bundles(&copy->kept[level], group);
        const size_t to = TACET_SEAL_BLOCKS(start + kept * bundle_bytes);
        add_blocks(&sums, copy, from, to);
        start += sizeof copy->layer.weights[group];
        from = start / TACET_SEAL_BLOCK > to ? start / TACET_SEAL_BLOCK : to;
    }
    add_blocks(&sums, copy, from, sizeof *copy / TACET_SEAL_BLOCK);
    fold(&sums, seal);
}

const TacetSealKernel TACET_FOR_CPU(tacet_seal) = {blocks, in_use};
