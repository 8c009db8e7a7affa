// Likely music earns a hold, and unlikely music spends it, so a false alarm ends soon while a piece
// is carried through its rests.
#include "dsp/music.h"

#include "dsp/glide.h"
#include "dsp/stft.h"

static const float hop_seconds = 1.0F / TACET_HOPS_A_SECOND;
static const float to_begin = 0.75F;
static const float even = 0.52F;
static const float earning = 6;
static const float spending = 12;
static const float most_hold_seconds = 6;
/// Until a voice sets the scale, a room's rumble can pass for music, so the opening earns little.
static const float trusting_seconds = 2;

void tacet_music_update(TacetMusic* self, float probability) {
    self->trust = tacet_glide(self->trust, 1, hop_seconds / trusting_seconds);
    if (self->hold_seconds > 0 || probability > to_begin) {
        const float rate = probability > even ? earning * self->trust : spending;
        const float hold = self->hold_seconds + hop_seconds * rate * (probability - even);
        self->hold_seconds = hold > most_hold_seconds ? most_hold_seconds : hold > 0 ? hold : 0;
    }
    self->share = self->hold_seconds > 0 ? tacet_glide(self->share, 1, hop_seconds / 0.04F)
                                         : tacet_glide(self->share, 0, hop_seconds / 0.3F);
}

bool tacet_music_is_sure(const TacetMusic* self, float probability) {
    return self->hold_seconds > 0 && probability > to_begin;
}
