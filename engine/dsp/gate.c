#include "dsp/gate.h"

#include "dsp/glide.h"
#include "dsp/stft.h"

#include <math.h>

enum { HOLD_HOPS = TACET_HOPS_A_SECOND / 4 };

// The gate opens in two hops, which the overlapping windows round off, and closes in 150 ms.
static const float opening_step = 0.5F;
static const float closing_step = 1 / (0.15F * TACET_HOPS_A_SECOND);

float tacet_gate_update(TacetGate* self, float voice, float depth_db) {
    const float threshold = self->hold_hops > 0 ? 0.3F : 0.5F;
    if (voice > threshold) {
        self->hold_hops = HOLD_HOPS;
    } else if (self->hold_hops > 0) {
        --self->hold_hops;
    }
    self->closed = self->hold_hops > 0 ? tacet_glide(self->closed, 0, opening_step)
                                       : tacet_glide(self->closed, 1, closing_step);
    return depth_db > 0 ? powf(10, -depth_db * self->closed / 20) : 1;
}
