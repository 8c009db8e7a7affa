// Fills a source from the recordings, and sets its level.
#include "train/loop.h"

#include <math.h>
#include <string.h>

enum { SPAN = 2400 };

/// How far the quietest moment lies under the mean, in decibels.
static float dynamic_range_db(const float* samples, size_t count) {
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

/// Whether the loudest moment repeats at 150 to 1,000 Hz. Rumble is like itself at every short lag,
/// so only lags after the first dip count.
static bool is_pitched(TacetSource source) {
    enum { WINDOW = 960, SHORTEST = 48, LONGEST = 320 };
    const float* loudest = source.samples;
    float most = 0;
    for (size_t start = 0; start + SPAN <= source.count; start += SPAN) {
        const float power = tacet_sum_of_squares(source.samples + start, SPAN);
        loudest = power > most ? source.samples + start : loudest;
        most = fmaxf(power, most);
    }
    const float own = tacet_sum_of_squares(loudest, WINDOW);
    bool has_dipped = false;
    for (size_t lag = 8; lag <= LONGEST; lag += 2) {
        float product = 0;
        for (size_t i = 0; i < WINDOW; ++i) {
            product += loudest[i] * loudest[i + lag];
        }
        has_dipped |= product < 0 && lag < LONGEST / 3;
        if (has_dipped && lag >= SHORTEST &&
            product > 0.7F * sqrtf(own * tacet_sum_of_squares(loudest + lag, WINDOW))) {
            return true;
        }
    }
    return false;
}

void tacet_source_find_call(TacetDraw* draw, TacetSource source) {
    int tries = 20;
    do {
        tacet_source_find(draw, TACET_SOUND_NOISE, 4, 22, source);
    } while (--tries > 0 && !is_pitched(source));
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
