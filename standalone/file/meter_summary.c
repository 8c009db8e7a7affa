#include "meter_summary.h"

void meter_summary_add(MeterSummary* self, const Meters* meters) {
    self->readings++;
    self->readings_unrepaired += meters->values[TACET_METER_UNREPAIRED] > 0.0F;
    self->last = *meters;
    for (int meter = 0; meter < TACET_METER_COUNT; meter++) {
        self->sums[meter] += (double)meters->values[meter];
    }
}

double meter_summary_value(const MeterSummary* self, TacetMeter meter) {
    const bool is_count = meter == TACET_METER_REPAIRED || meter == TACET_METER_UNREPAIRED;
    return is_count ? (double)self->last.values[meter] : self->sums[meter] / (double)self->readings;
}
