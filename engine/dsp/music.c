#include "dsp/music.h"

#include "dsp/glide.h"
#include "dsp/stft.h"

// Each hop of sure music earns some of doubt, so a false alarm ends soon, while a piece is carried
// through its rests.
enum { EARNED_HOPS = 3, MOST_HOLD_HOPS = 5 * TACET_HOPS_A_SECOND, SURELY_NOT_HOPS = 4 };

static const float surely = 0.85F;
static const float perhaps = 0.4F;
static const float surely_not = 0.03F;
static const float rising_step = 1 / (0.04F * TACET_HOPS_A_SECOND);
static const float falling_step = 1 / (0.3F * TACET_HOPS_A_SECOND);

void tacet_music_update(TacetMusic* self, float probability) {
    if (probability > surely) {
        self->hold_hops += self->hold_hops < MOST_HOLD_HOPS ? EARNED_HOPS : 0;
    } else if (probability < perhaps) {
        const unsigned spent = probability < surely_not ? SURELY_NOT_HOPS : 1;
        self->hold_hops -= spent < self->hold_hops ? spent : self->hold_hops;
    }
    self->share = self->hold_hops > 0 ? tacet_glide(self->share, 1, rising_step)
                                      : tacet_glide(self->share, 0, falling_step);
}

bool tacet_music_is_sure(const TacetMusic* self) {
    return self->hold_hops > TACET_HOPS_A_SECOND / 2;
}
