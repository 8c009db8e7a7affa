#include "train/studio.h"

#include "train/synth.h"

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// Fitting this many samples into a loop changes their speed, from 0.83 to 1.25 times.
static const size_t source_sizes[] = {163840, 172032, 184320, TACET_LOOP_SAMPLES,
                                      204800, 221184, 245760};

enum {
    SPEEDS = sizeof source_sizes / sizeof *source_sizes,
    TRUE_SPEED = 3,
    LONGEST = 245760,
    LOOP_BINS = TACET_LOOP_SAMPLES / 2,
    STRIP = 32, ///< Bins that share one gain of the tone curve: 8 Hz.
};

static const float bin_hz = (float)TACET_TRAINING_RATE / TACET_LOOP_SAMPLES;

struct TacetStudio {
    TACET_ALIGNED float source[LONGEST];
    TACET_ALIGNED fftwf_complex spectrum[LONGEST / 2 + 1];
    TACET_ALIGNED fftwf_complex room[LOOP_BINS + 1];
    fftwf_plan forward[SPEEDS];
    fftwf_plan inverse;
    size_t speed;
};

TacetStudio* tacet_studio_new(void) {
    TacetStudio* self = tacet_allocate(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    fftwf_make_planner_thread_safe();
    for (size_t speed = 0; speed < SPEEDS; ++speed) {
        self->forward[speed] = fftwf_plan_dft_r2c_1d((int)source_sizes[speed], self->source,
                                                     self->spectrum, FFTW_ESTIMATE);
    }
    self->inverse =
        fftwf_plan_dft_c2r_1d(TACET_LOOP_SAMPLES, self->spectrum, self->source, FFTW_ESTIMATE);
    return self;
}

void tacet_studio_free(TacetStudio* self) {
    if (!self) {
        return;
    }
    for (size_t speed = 0; speed < SPEEDS; ++speed) {
        fftwf_destroy_plan(self->forward[speed]);
    }
    fftwf_destroy_plan(self->inverse);
    free(self);
}

/// Clears the source, and returns how many samples to put in it.
static size_t begin(TacetStudio* self, TacetDraw* draw, float chance_of_new_speed) {
    self->speed = tacet_draw_chance(draw, chance_of_new_speed)
                      ? tacet_random_below(&draw->random, SPEEDS)
                      : TRUE_SPEED;
    memset(self->source, 0, sizeof self->source);
    return source_sizes[self->speed];
}

/// Fades the source's ends, so that the joint makes no click, and takes its spectrum.
static void transform(TacetStudio* self, size_t fade) {
    const size_t size = source_sizes[self->speed];
    for (size_t i = 0; i < fade; ++i) {
        const float gain = 0.5F - 0.5F * cosf((float)M_PI * (float)i / (float)fade);
        self->source[i] *= gain;
        self->source[size - 1 - i] *= gain;
    }
    fftwf_execute(self->forward[self->speed]);
    if (size < TACET_LOOP_SAMPLES) {
        memset(self->spectrum + size / 2, 0, (LOOP_BINS + 1 - size / 2) * sizeof *self->spectrum);
    }
}

/// The sum of squares. Eight running sums let the compiler use vectors.
static float power_of(const float* values, size_t count) {
    float sums[8] = {0};
    for (size_t i = 0; i + 8 <= count; i += 8) {
        for (size_t lane = 0; lane < 8; ++lane) {
            sums[lane] += values[i + lane] * values[i + lane];
        }
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

static float mean_power(const TacetStudio* self, size_t first, size_t count) {
    return power_of(self->spectrum[first], 2 * count) / (float)count;
}

/// Finds where a recording was cut off by its sample rate or its codec.
static float find_top_hz(const TacetStudio* self) {
    enum { SPAN = 1024, FIRST = 12 };
    const float threshold = 3e-7F * mean_power(self, SPAN / 2, FIRST * SPAN);
    size_t span = LOOP_BINS / SPAN - 1;
    while (span > FIRST && mean_power(self, span * SPAN, SPAN) < threshold) {
        --span;
    }
    return bin_hz * (float)((span - 1) * SPAN);
}

/// A tilt, some broad bumps and dips, and perhaps a cut at either end, as microphones have.
static void change_tone(TacetStudio* self, TacetDraw* draw, float depth_db, float tilt_db_an_octave,
                        float low_cut_hz, float high_cut_hz) {
    enum { KNOTS = 13 };
    float knots_db[KNOTS];
    for (size_t knot = 0; knot < KNOTS; ++knot) {
        knots_db[knot] =
            tacet_draw_between(draw, -depth_db, depth_db) + tilt_db_an_octave * ((float)knot - 6);
    }
    const float shift = tacet_draw_between(draw, 0, 1);
    for (size_t first = 0; first < LOOP_BINS; first += STRIP) {
        const float hz = bin_hz * ((float)first + 0.5F * STRIP);
        const float octave = log2f(1 + hz / 20) + shift;
        const size_t knot = (size_t)octave;
        const float db =
            knots_db[knot] + (octave - (float)knot) * (knots_db[knot + 1] - knots_db[knot]);
        const float low = (low_cut_hz / hz) * (low_cut_hz / hz);
        const float high = (hz / high_cut_hz) * (hz / high_cut_hz);
        const float gain = exp2f(db / 6) / sqrtf((1 + low * low) * (1 + high * high));
        float* parts = self->spectrum[first];
        for (size_t i = 0; i < 2 * (size_t)STRIP; ++i) {
            parts[i] *= gain;
        }
    }
}

static void add_room(TacetStudio* self, TacetDraw* draw, float chance, float driest_db) {
    if (!tacet_draw_has(draw, TACET_SOUND_ROOM) || !tacet_draw_chance(draw, chance)) {
        return;
    }
    const TacetRecording* room = tacet_draw_recording(draw, TACET_SOUND_ROOM);
    const size_t count = room->count < TACET_TRAINING_RATE ? room->count : TACET_TRAINING_RATE;
    size_t peak = 0;
    for (size_t i = 0; i < count; ++i) {
        peak = abs(room->samples[i]) > abs(room->samples[peak]) ? i : peak;
    }
    const float wet = tacet_draw_gain(draw, driest_db, 0);
    memset(self->source, 0, sizeof self->source);
    for (size_t i = 0; i < count; ++i) {
        self->source[i] = 0x1p-15F * (float)room->samples[i] * (i < peak + 48 ? 1 : wet);
    }
    fftwf_execute_dft_r2c(self->forward[TRUE_SPEED], self->source, self->room);
    for (size_t bin = 0; bin < LOOP_BINS; ++bin) {
        float* value = self->spectrum[bin];
        const float re = value[0] * self->room[bin][0] - value[1] * self->room[bin][1];
        value[1] = value[0] * self->room[bin][1] + value[1] * self->room[bin][0];
        value[0] = re;
    }
}

/// Keeps a recording's colour and drops its events, by drawing new noise under its spectrum.
static void make_steady(TacetStudio* self, TacetDraw* draw) {
    for (size_t first = 0; first < LOOP_BINS; first += 4 * (size_t)STRIP) {
        const float gain = sqrtf(mean_power(self, first, 4 * (size_t)STRIP));
        memset(self->spectrum[first], 0, 4 * sizeof *self->spectrum * STRIP);
        tacet_synth_hiss(draw, gain, self->spectrum[first], 8 * (size_t)STRIP);
    }
}

static void finish(TacetStudio* self, TacetLoop* loop) {
    memset(self->spectrum[0], 0, sizeof *self->spectrum);
    memset(self->spectrum[LOOP_BINS], 0, sizeof *self->spectrum);
    const float power = 2 * LOOP_BINS * mean_power(self, 0, LOOP_BINS);
    const float gain = power > 0 ? 1 / sqrtf(power) : 0;
    fftwf_execute(self->inverse);
    for (size_t i = 0; i < TACET_LOOP_SAMPLES; ++i) {
        loop->samples[i] = gain * self->source[i];
    }
}

static void play_band(TacetDraw* draw, float* samples, size_t count) {
    for (size_t players = 1 + tacet_random_below(&draw->random, 3); players > 0; --players) {
        tacet_synth_notes(draw, tacet_draw_chance(draw, 0.15F), samples, count);
    }
    if (draw->steady_only && tacet_draw_chance(draw, 0.3F)) {
        tacet_synth_clatter(draw, samples, count);
    }
}

/// Tells whether the source's quietest moments lie far enough under its mean.
static bool is_clean(const TacetStudio* self, size_t count, float least_range_db) {
    enum { SPAN = 2400 };
    float total = 0;
    float least = INFINITY;
    for (size_t start = 0; start + SPAN <= count; start += SPAN) {
        const float power = power_of(self->source + start, SPAN);
        total += power * SPAN / (float)count;
        least = power < least ? power : least;
    }
    return total > least * powf(10, least_range_db / 10);
}

/// Speech that has noise of its own would teach the network to keep noise, so it is tried less.
static void find_speech(TacetStudio* self, TacetDraw* draw, size_t count) {
    for (int tries = 3; tries > 0; --tries) {
        memset(self->source, 0, sizeof self->source);
        tacet_draw_stretch(draw, TACET_SOUND_SPEECH, 1, self->source, count);
        if (is_clean(self, count, 38)) {
            return;
        }
    }
}

void tacet_studio_wanted(TacetStudio* self, TacetDraw* draw, TacetLoop* loop) {
    const size_t count = begin(self, draw, draw->steady_only ? 0.9F : 0.7F);
    const float choice = tacet_draw_between(draw, 0, 1);
    const float music = !tacet_draw_has(draw, TACET_SOUND_MUSIC) ? 0
                        : draw->steady_only                      ? 0.45F
                                                                 : 0.015F;
    const bool made_up = choice > (draw->steady_only ? 0.7F : 0.95F);
    if (choice < music) {
        tacet_draw_stretch(draw, TACET_SOUND_MUSIC, 1, self->source, count);
    } else if (!made_up) {
        find_speech(self, draw, count);
    } else if (draw->steady_only) {
        play_band(draw, self->source, count);
    } else {
        tacet_synth_notes(draw, true, self->source, count);
    }
    transform(self, 480);
    loop->top_hz = made_up || choice < music ? 20000 : find_top_hz(self);
    const float low_cut_hz = tacet_draw_chance(draw, 0.15F) ? tacet_draw_ratio(draw, 60, 300) : 30;
    change_tone(self, draw, tacet_draw_between(draw, 0, 6), tacet_draw_between(draw, -1.5F, 1.5F),
                low_cut_hz, 1e6F);
    add_room(self, draw, made_up ? 0.5F : 0.3F, -18);
    finish(self, loop);
}

typedef enum { RECORDED, STEADIED, HISS, HUM, BABBLE, CLATTER, NOISE_KINDS } NoiseKind;

static NoiseKind choose_noise(TacetDraw* draw) {
    const float chances[2][NOISE_KINDS] = {{0, 0.05F, 0.08F, 0.06F, 0.08F, 0.16F},
                                           {0, 0.3F, 0.45F, 1}};
    float choice = tacet_draw_between(draw, 0, 1);
    for (size_t kind = 0; kind < NOISE_KINDS; ++kind) {
        choice -= chances[draw->steady_only][kind];
        if (choice < 0) {
            return (NoiseKind)kind;
        }
    }
    return RECORDED;
}

void tacet_studio_noise(TacetStudio* self, TacetDraw* draw, TacetLoop* loop) {
    const NoiseKind kind = choose_noise(draw);
    const size_t count = begin(self, draw, kind == HUM || kind == HISS ? 0 : 0.8F);
    float tilt_db = tacet_draw_between(draw, -2, 2);
    if (kind == HISS) {
        tacet_synth_hiss(draw, 1, self->source, count);
        tilt_db = tacet_draw_between(draw, -7, 2);
    } else if (kind == HUM) {
        tacet_synth_hum(draw, self->source, count);
    } else if (kind == CLATTER) {
        tacet_synth_clatter(draw, self->source, count);
    } else {
        const size_t layers = kind == BABBLE ? 5 + tacet_random_below(&draw->random, 12) : 1;
        for (size_t layer = 0; layer < layers; ++layer) {
            const TacetSoundKind source = kind == BABBLE ? TACET_SOUND_SPEECH : TACET_SOUND_NOISE;
            tacet_draw_stretch(draw, source, tacet_draw_gain(draw, -6, 0), self->source, count);
        }
    }
    transform(self, 0);
    if (kind == STEADIED) {
        make_steady(self, draw);
    }
    const float low_cut_hz = tacet_draw_chance(draw, 0.25F) ? tacet_draw_ratio(draw, 30, 400) : 12;
    const float high_cut_hz =
        tacet_draw_chance(draw, 0.15F) ? tacet_draw_ratio(draw, 800, 12000) : 1e6F;
    change_tone(self, draw, tacet_draw_between(draw, 0, 8), tilt_db, low_cut_hz, high_cut_hz);
    add_room(self, draw,
             kind == BABBLE     ? 0.9F
             : kind == CLATTER  ? 0.6F
             : kind == RECORDED ? 0.15F
                                : 0,
             -8);
    loop->is_hum = kind == HUM;
    finish(self, loop);
}
