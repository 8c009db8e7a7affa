#include "guard/faults.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MASK_BITS = 64 };

/// Below this chance it is quicker to draw the gaps between hits than whole masks of them.
static const float RARE = 1.0F / 48;
static const float LONGEST_GAP = 0x1p62F;

void tacet_burst_add(TacetBurst* self, TacetFaultKind kind, float chance) {
    chance = fminf(fmaxf(chance, 0), 1);
    if (kind == TACET_FAULT_ERASE) {
        self->erase_chance += chance * (1 - self->erase_chance);
    } else {
        self->flip_chance += chance * (1 - 2 * self->flip_chance);
    }
}

static uint64_t draw_gap(TacetTrials* self) {
    const float uniform = (float)(int64_t)(tacet_random_bits(&self->random) >> 1U | 1U) * 0x1p-63F;
    const float gap = logf(uniform) * self->gap_scale;
    return (uint64_t)(int64_t)(gap < LONGEST_GAP ? gap : LONGEST_GAP);
}

// Compares 64 uniform numbers with the chance at once, one binary place at a time.
static uint64_t draw_mask(TacetTrials* self) {
    uint64_t hits = 0;
    uint64_t tied = UINT64_MAX;
    for (uint32_t places = self->threshold; places && tied; places <<= 1U) {
        const uint64_t decided = tied & tacet_random_bits(&self->random);
        hits |= places >> 31U ? decided : 0;
        tied ^= decided;
    }
    return self->chance < 1 ? hits : UINT64_MAX;
}

static TacetTrials start_trials(float chance, TacetRandom* random) {
    TacetTrials self = {.random = {tacet_random_bits(random)}, .chance = chance, .gap = UINT64_MAX};
    if (chance >= RARE) {
        self.threshold = chance < 1 ? (uint32_t)(chance * 0x1p32F) : 0;
    } else if (chance > 0) {
        self.gap_scale = 1 / log1pf(-chance);
        self.gap = draw_gap(&self);
    }
    return self;
}

TacetFaults tacet_faults_start(TacetBurst burst, TacetRandom random) {
    TacetFaults self;
    self.erasures = start_trials(burst.erase_chance, &random);
    self.flips = start_trials(burst.flip_chance, &random);
    return self;
}

/// Moves `*at` on to the next rare hit. Returns false if that lies past the last of `count` trials.
static bool skip_to_hit(TacetTrials* self, size_t* at, size_t count) {
    if (self->gap >= count - *at) {
        self->gap -= count - *at;
        return false;
    }
    *at += (size_t)self->gap;
    self->gap = draw_gap(self);
    return true;
}

/// Draws the trials from `at`, of `count` in all.
static uint64_t draw_hits(TacetTrials* self, size_t at, size_t count) {
    const uint64_t mask = draw_mask(self);
    return count - at < MASK_BITS ? mask & ((UINT64_C(1) << (count - at)) - 1) : mask;
}

static inline void erase(TacetTrials* self, uint8_t* memory, size_t count, size_t size) {
    if (self->chance < RARE) {
        for (size_t at = 0; skip_to_hit(self, &at, count); ++at) {
            memset(memory + at * size, 0, size);
        }
        return;
    }
    for (size_t at = 0; at < count; at += MASK_BITS) {
        for (uint64_t hits = draw_hits(self, at, count); hits; hits &= hits - 1) {
            memset(memory + (at + (size_t)__builtin_ctzll(hits)) * size, 0, size);
        }
    }
}

static void flip(TacetTrials* self, uint8_t* memory, size_t bits) {
    if (self->chance < RARE) {
        for (size_t at = 0; skip_to_hit(self, &at, bits); ++at) {
            memory[at / CHAR_BIT] ^= (uint8_t)(1U << at % CHAR_BIT);
        }
        return;
    }
    for (size_t at = 0; at < bits; at += MASK_BITS) {
        uint8_t* byte = memory + at / CHAR_BIT;
        for (uint64_t hits = draw_hits(self, at, bits); hits; hits >>= CHAR_BIT) {
            *byte++ ^= (uint8_t)hits;
        }
    }
}

void tacet_faults_strike(TacetFaults* self, void* memory, size_t bytes, size_t value_size) {
    // A constant size turns each erasure from a call into a store.
    if (value_size == sizeof(uint16_t)) {
        erase(&self->erasures, memory, bytes / sizeof(uint16_t), sizeof(uint16_t));
    } else if (value_size == sizeof(float)) {
        erase(&self->erasures, memory, bytes / sizeof(float), sizeof(float));
    } else {
        erase(&self->erasures, memory, bytes / value_size, value_size);
    }
    flip(&self->flips, memory, bytes * CHAR_BIT);
}
