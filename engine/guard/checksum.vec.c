// Fletcher's checksum on 64-bit lanes: a sum, and a sum of the sums that knows each word's place.
#include "guard/checksum.h"

#include "base/vector.h"

typedef uint64_t Words __attribute__((vector_size(LANES * 4), may_alias));

enum { BLOCK_VECTORS = TACET_CHECKSUM_BLOCK / sizeof(Words) };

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

static inline void add_blocks(Sums* sums, const void* memory, size_t count) {
    for (size_t block = 0; block < count; ++block) {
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

// The complement keeps a checksum that was erased along with its memory from matching.
static inline void fold(const Sums* sums, TacetChecksum* checksum) {
    const Words all = ~(folded(sums->first, 0) ^ folded(sums->second, 1) ^ folded(sums->third, 2) ^
                        folded(sums->fourth, 3));
    *checksum = (TacetChecksum){0};
    memcpy(checksum, &all, sizeof all);
}

static void blocks(const void* memory, size_t count, TacetChecksum* checksum) {
    Sums sums = {0};
    add_blocks(&sums, memory, count);
    fold(&sums, checksum);
}

const TacetChecksumKernel TACET_FOR_CPU(tacet_checksum) = {blocks};
