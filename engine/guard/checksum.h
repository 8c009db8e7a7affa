/// Two checks: a checksum that reads memory as fast as the cache delivers it, and a thorough hash.
#ifndef TACET_GUARD_CHECKSUM_H
#define TACET_GUARD_CHECKSUM_H

#include "base/cpu.h"
#include "base/memory.h"
#include "base/random.h"

#include <string.h>

enum { TACET_CHECKSUM_BLOCK = 256 };

/// How many blocks it takes to cover `bytes`.
#define TACET_CHECKSUM_BLOCKS(bytes) (((bytes) + TACET_CHECKSUM_BLOCK - 1) / TACET_CHECKSUM_BLOCK)

/// A member that pads a union to whole blocks.
#define TACET_CHECKSUM_PADDING(bytes)                                                              \
    uint8_t blocks[TACET_CHECKSUM_BLOCKS(bytes)][TACET_CHECKSUM_BLOCK]

/// As wide as the widest vector. It differs from one instruction set to another.
typedef struct {
    TACET_ALIGNED uint64_t words[8];
} TacetChecksum;

typedef struct {
    /// Sums `count` whole blocks.
    void (*blocks)(const void* memory, size_t count, TacetChecksum* checksum);
} TacetChecksumKernel;

TACET_DECLARE_FOR_CPUS(TacetChecksumKernel, tacet_checksum);

static inline bool tacet_checksums_match(const TacetChecksum* left, const TacetChecksum* right) {
    return memcmp(left, right, sizeof *left) == 0;
}

/// Hashes whole 64-bit words. Unlike a checksum, it has no pair of flips that tend to cancel.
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
