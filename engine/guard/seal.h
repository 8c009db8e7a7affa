/// Two checksums: a seal that reads memory as fast as the cache delivers it, and a thorough hash.
#ifndef TACET_GUARD_SEAL_H
#define TACET_GUARD_SEAL_H

#include "base/cpu.h"
#include "base/random.h"
#include "net/layer.h"

#include <string.h>

enum { TACET_SEAL_BLOCK = 256 };

/// How many blocks it takes to cover `bytes`.
#define TACET_SEAL_BLOCKS(bytes) (((bytes) + TACET_SEAL_BLOCK - 1) / TACET_SEAL_BLOCK)

/// A member that pads a union to whole blocks.
#define TACET_SEAL_PADDING(bytes) uint8_t blocks[TACET_SEAL_BLOCKS(bytes)][TACET_SEAL_BLOCK]

/// As wide as the widest vector. It differs from one instruction set to another.
typedef struct {
    TACET_ALIGNED uint64_t words[8];
} TacetSeal;

/// All that the layer kernel reads.
typedef union {
    struct {
        TacetLayer layer;
        TacetKept kept[TACET_FULL_LEVEL + 1]; ///< [level]
    };
    TACET_SEAL_PADDING(sizeof(TacetLayer) + sizeof(TacetKept[TACET_FULL_LEVEL + 1]));
} TacetWorkingCopy;

typedef struct {
    /// Seals `count` whole blocks.
    void (*blocks)(const void* memory, size_t count, TacetSeal* seal);
    /// Seals the blocks that hold what the layer kernel reads at a pruning level.
    void (*in_use)(const TacetWorkingCopy* copy, unsigned level, TacetSeal* seal);
} TacetSealKernel;

TACET_DECLARE_FOR_CPUS(TacetSealKernel, tacet_seal);

static inline bool tacet_seals_match(const TacetSeal* left, const TacetSeal* right) {
    return memcmp(left, right, sizeof *left) == 0;
}

/// Hashes whole 64-bit words. Unlike a seal, it has no pair of flips that tend to cancel.
static inline uint64_t tacet_piece_hash(const void* memory, size_t bytes) {
    uint64_t hash = 0;
    for (size_t at = 0; at < bytes; at += sizeof hash) {
        TacetRandom mixer;
        memcpy(&mixer.state, (const uint8_t*)memory + at, sizeof hash);
        mixer.state += at;
        hash += tacet_random_bits(&mixer);
    }
    return hash;
}

#endif
