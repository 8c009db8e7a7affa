/// The fault simulator: seeded damage to real bytes.
#ifndef TACET_GUARD_FAULTS_H
#define TACET_GUARD_FAULTS_H

#include "base/random.h"

#include <tacet/controls.h>

/// One burst. It erases first, then flips.
typedef struct {
    float erase_chance; ///< For each value.
    float flip_chance;  ///< For each bit.
} TacetBurst;

/// Yields a row of independent trials.
typedef struct {
    TacetRandom random;
    uint32_t threshold; ///< The chance, in 32 binary places.
    float gap_scale;
    uint64_t gap; ///< Misses before the next hit.
    float chance;
} TacetTrials;

/// A burst on its way through memory.
typedef struct {
    TacetTrials erasures;
    TacetTrials flips;
} TacetFaults;

/// Makes `self` the one burst that does the damage of both. A chance that is no number adds none.
void tacet_burst_add(TacetBurst* self, TacetFaultKind kind, float chance);

static inline bool tacet_burst_harms(TacetBurst self) {
    return self.erase_chance > 0 || self.flip_chance > 0;
}

/// Equal arguments give equal damage.
TacetFaults tacet_faults_start(TacetBurst burst, TacetRandom random);

/// Damages `bytes` of memory that holds values of `value_size` bytes: 1, 2, 4 or 8.
void tacet_faults_strike(TacetFaults* self, void* memory, size_t bytes, size_t value_size);

#endif
