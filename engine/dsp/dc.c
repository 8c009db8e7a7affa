#include "dsp/dc.h"

#include "dsp/floor.h"

// The share of a gap that each closes in a hop: corners at about 5 Hz, 0.1 Hz and 20 Hz.
static const float low_pass_rate = 0.15F;
static const float slow_rate = 0.003F;
static const float quick_rate = 0.5F;

/// An offset with less of the power than this is hardly followed, so sound without one is left
/// alone.
static const float faint_share = 0.01F;

/// One hop of a bass note can pass for DC, so the first needs this much more power than the rest.
static const float first_margin = 30;

float tacet_dc_update(TacetDc* self, TacetMoments hop) {
    if (!self->has_started) {
        const float offset = hop.mean * hop.mean > first_margin * hop.variance ? hop.mean : 0;
        *self = (TacetDc){offset, {offset, offset}, hop.variance, true};
    }
    self->low_passed[0] += low_pass_rate * (hop.mean - self->low_passed[0]);
    self->low_passed[1] += low_pass_rate * (self->low_passed[0] - self->low_passed[1]);
    self->variance += low_pass_rate * (hop.variance - self->variance);
    const float before = self->offset;
    const float gap = self->low_passed[1] - before;
    const float share = gap * gap / (gap * gap + self->variance + TACET_TINY);
    self->offset += (slow_rate * share / (share + faint_share) + quick_rate * share * share) * gap;
    return before;
}
