/// Seeded random numbers (SplitMix64), the same on every platform.
#ifndef TACET_BASE_RANDOM_H
#define TACET_BASE_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} TacetRandom;

static inline uint64_t tacet_random_bits(TacetRandom* self) {
    self->state += 0x9E3779B97F4A7C15U;
    uint64_t bits = self->state;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

/// Returns one of a seed's many unrelated sequences.
static inline TacetRandom tacet_random_stream(uint64_t seed, uint64_t stream) {
    TacetRandom random = {seed};
    random.state = tacet_random_bits(&random) ^ stream;
    random.state = tacet_random_bits(&random);
    return random;
}

/// Uniform from `low` up to `high`.
static inline float tacet_random_between(TacetRandom* self, float low, float high) {
    return low + (high - low) * (float)(tacet_random_bits(self) >> 40U) * 0x1p-24F;
}

static inline size_t tacet_random_below(TacetRandom* self, size_t count) {
    return (size_t)(tacet_random_bits(self) % count);
}

static inline bool tacet_random_chance(TacetRandom* self, float chance) {
    return tacet_random_between(self, 0, 1) < chance;
}

/// Close to normal, with unit variance: the sum of four uniform numbers.
static inline float tacet_random_normal(TacetRandom* self) {
    const uint64_t bits = tacet_random_bits(self);
    const uint64_t pairs = (bits & 0x0000FFFF0000FFFFU) + ((bits >> 16U) & 0x0000FFFF0000FFFFU);
    const int32_t sum = (int32_t)((pairs + (pairs >> 32U)) & 0xFFFFFU);
    return (float)(sum - 2 * 0xFFFF) * (1.7320508F / 0x10000);
}

#endif
