/// The noise before and after cleaning: the level in the quietest tenth of a recording.
#ifndef TACET_FILE_PAUSES_H
#define TACET_FILE_PAUSES_H

#include "cleaner.h"

enum { PAUSES_DEPTH_DB = 200 };

/// Sums over blocks.
typedef struct {
    double samples;
    double energy_before;
    double energy_after;
} BlockSums;

/// Start from zero.
typedef struct {
    double samples;
    BlockSums by_level[PAUSES_DEPTH_DB + 1]; ///< By the input's whole decibels under full scale.
} Pauses;

/// In dBFS, over the same moments. Not finite if those are silent, or there are none.
typedef struct {
    double before_db;
    double after_db;
} NoiseLevels;

/// Digital silence is left out, being an edit and not the noise.
void pauses_add(Pauses* self, const Block* block, unsigned channels);

NoiseLevels pauses_levels(const Pauses* self);

#endif
