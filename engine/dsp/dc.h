/// Tracks a DC offset. A fixed high-pass that is quick enough would shift the phase of the bass, so
/// this one is quick only while the offset is as strong as the sound.
#ifndef TACET_DSP_DC_H
#define TACET_DSP_DC_H

#include "dsp/samples.h"

/// Zeroed, it has heard nothing.
typedef struct {
    float offset;
    float low_passed[2];
    float variance;
    bool has_started;
} TacetDc;

/// Takes one hop that is not digital silence. Returns the offset at its start; `offset` is that at
/// its end.
float tacet_dc_update(TacetDc* self, TacetMoments hop);

#endif
