#include "pauses.h"

#include <math.h>

#define QUIETEST_SHARE 0.1

static void add(BlockSums* sums, const BlockSums* more) {
    sums->samples += more->samples;
    sums->energy_before += more->energy_before;
    sums->energy_after += more->energy_after;
}

static NoiseLevels levels_of(const BlockSums* sums) {
    return (NoiseLevels){10.0 * log10(sums->energy_before / sums->samples),
                         10.0 * log10(sums->energy_after / sums->samples)};
}

void pauses_add(Pauses* self, const Block* block, unsigned channels) {
    const size_t count = block->frames * channels;
    BlockSums sums = {.samples = (double)count};
    for (size_t i = 0; i < count; i++) {
        sums.energy_before += block->original[i] * block->original[i];
        sums.energy_after += block->cleaned[i] * block->cleaned[i];
    }
    if (sums.energy_before > 0.0) {
        const double depth_db = -levels_of(&sums).before_db;
        add(&self->by_level[(size_t)CLAMP(depth_db, 0.0, PAUSES_DEPTH_DB)], &sums);
        self->samples += sums.samples;
    }
}

NoiseLevels pauses_levels(const Pauses* self) {
    BlockSums quietest = {0};
    for (int depth = PAUSES_DEPTH_DB;
         depth >= 0 && quietest.samples < QUIETEST_SHARE * self->samples; depth--) {
        add(&quietest, &self->by_level[depth]);
    }
    return levels_of(&quietest);
}
