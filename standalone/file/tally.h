/// What the meters said over a whole file.
#ifndef TACET_FILE_TALLY_H
#define TACET_FILE_TALLY_H

#include "bank.h"

typedef struct {
    uint64_t readings;
    uint64_t readings_unrepaired;
    double sums[TACET_METER_COUNT];
    Meters last;
} Tally;

void tally_add(Tally* self, const Meters* meters);

/// Returns a meter's mean, or for one that counts, its last reading.
double tally_meter(const Tally* self, TacetMeter meter);

#endif
