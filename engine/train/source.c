// Fills a source from the recordings, and sets its level.
#include "train/loop.h"

#include <math.h>
#include <string.h>

/// How far the quietest moment lies under the mean, in decibels.
static float dynamic_range_db(const float* samples, size_t count) {
    enum { SPAN = 2400 };
    float total = 0;
    float least = INFINITY;
    for (size_t start = 0; start + SPAN <= count; start += SPAN) {
        const float power = tacet_sum_of_squares(samples + start, SPAN);
        total += power * SPAN / (float)count;
        least = power < least ? power : least;
    }
    return total > 0 ? 10 * log10f(total / (least + 1e-20F)) : 0;
}

void tacet_source_find(TacetDraw* draw, TacetSoundKind kind, int tries, float range_db,
                       TacetSource source) {
    do {
        memset(source.samples, 0, source.count * sizeof *source.samples);
        tacet_draw_stretch(draw, kind, 1, source.samples, source.count);
    } while (--tries > 0 && dynamic_range_db(source.samples, source.count) < range_db);
}

void tacet_source_set_level(TacetSource source, float rms) {
    const float power = tacet_sum_of_squares(source.samples, source.count) / (float)source.count;
    const float gain = power > 0 ? rms / sqrtf(power) : 0;
    for (size_t i = 0; i < source.count; ++i) {
        const size_t edge = i < source.count - i ? i : source.count - i;
        source.samples[i] *=
            edge < TACET_FADE_SAMPLES ? gain * (float)edge / TACET_FADE_SAMPLES : gain;
    }
}
