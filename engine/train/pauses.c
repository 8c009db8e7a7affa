#include "train/pauses.h"

#include "train/synth.h"

#include <math.h>

enum { SAMPLES = TACET_EXAMPLE_SAMPLES, FADE = TACET_FADE_SAMPLES };

void tacet_scale_stretch(float* samples, size_t start, size_t length, float gain) {
    const size_t end = start + length < SAMPLES ? start + length : SAMPLES;
    for (size_t i = start; i < end; ++i) {
        const size_t in = start > 0 ? i - start : FADE;
        const size_t out = end < SAMPLES ? end - i : FADE;
        const size_t edge = in < out ? in : out;
        samples[i] *= edge >= FADE ? gain : 1 + (gain - 1) * (float)edge / FADE;
    }
}

/// The quietest moment of the wanted sound near `place`. The example's ends stay where they are.
static size_t gap_near(const TacetExample* self, size_t place) {
    enum { SPAN = 2 * FADE, REACH = 15 * SPAN };
    if (place == 0 || place + SPAN > SAMPLES) {
        return place;
    }
    size_t best = place;
    float least = INFINITY;
    for (size_t at = place > REACH ? place - REACH : 0; at < place + REACH && at + SPAN <= SAMPLES;
         at += SPAN) {
        const float power = tacet_sum_of_squares(self->wanted + at, SPAN);
        best = power < least ? at + FADE : best;
        least = fminf(power, least);
    }
    return best;
}

size_t tacet_mute_wanted(TacetExample* self, size_t start, size_t length) {
    const size_t first = gap_near(self, start);
    const size_t end = gap_near(self, start + length);
    if (end > first) {
        tacet_scale_stretch(self->wanted, first, end - first, 0);
        tacet_scale_stretch(self->clean, first, end - first, 0);
    }
    return end;
}

static void add_breath(TacetExample* self, TacetDraw* draw, size_t start, size_t count) {
    float breath[TACET_LONGEST_BREATH] = {0};
    tacet_synth_breath(draw, tacet_draw_gain(draw, -40, -18), breath, count);
    for (size_t i = 0; i < count; ++i) {
        self->wanted[start + i] += breath[i];
        self->clean[start + i] += breath[i];
    }
}

void tacet_add_pause(TacetExample* self, TacetDraw* draw, size_t start, size_t length) {
    const size_t end = tacet_mute_wanted(self, start, length);
    const size_t count = tacet_draw_duration(draw, 0.18F, 1.19F);
    const size_t lead = count + tacet_draw_duration(draw, 0.01F, 0.6F);
    if (isinf(self->snr_db) || end > SAMPLES) {
        return;
    }
    if (end >= start + lead && tacet_draw_chance(draw, 0.8F)) {
        add_breath(self, draw, end - lead, count);
    } else if (start > 0 && end >= start + count) {
        add_breath(self, draw, start, count);
    }
}
