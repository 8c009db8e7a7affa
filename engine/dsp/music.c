#include "dsp/music.h"

#include "dsp/glide.h"
#include "dsp/stft.h"

// Each hop of sure music earns some of doubt, so a false alarm ends soon, while a piece is carried
// through its rests.
enum { EARNED_HOPS = 4, MOST_HOLD_HOPS = 6 * TACET_HOPS_A_SECOND, SURELY_NOT_HOPS = 5 };

static const float to_begin = 0.88F;
static const float to_go_on = 0.7F;
static const float surely_not = 0.06F;
static const float rising_step = 1 / (0.04F * TACET_HOPS_A_SECOND);
static const float falling_step = 1 / (0.3F * TACET_HOPS_A_SECOND);

void tacet_music_update(TacetMusic* self, float probability) {
    if (probability > (self->hold_hops > 0 ? to_go_on : to_begin)) {
        self->hold_hops += self->hold_hops < MOST_HOLD_HOPS ? EARNED_HOPS : 0;
    } else {
        const unsigned spent = probability < surely_not ? SURELY_NOT_HOPS : 1;
        self->hold_hops -= spent < self->hold_hops ? spent : self->hold_hops;
    }
    self->share = self->hold_hops > 0 ? tacet_glide(self->share, 1, rising_step)
                                      : tacet_glide(self->share, 0, falling_step);
}

bool tacet_music_is_sure(const TacetMusic* self) {
    return self->hold_hops > TACET_HOPS_A_SECOND / 2;
}
