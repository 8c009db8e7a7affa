/// What the meters said over a whole file.
#ifndef TACET_FILE_METER_SUMMARY_H
#define TACET_FILE_METER_SUMMARY_H

#include "denoisers.h"

typedef struct {
    uint64_t readings;
    uint64_t readings_unrepaired;
    double sums[TACET_METER_COUNT];
    Meters last;
} MeterSummary;

void meter_summary_add(MeterSummary* self, const Meters* meters);

/// Returns a meter's mean, or for one that counts, its last reading.
double meter_summary_value(const MeterSummary* self, TacetMeter meter);

#endif
