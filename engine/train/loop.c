#include "train/loop.h"

#include "train/synth.h"

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// Fitting this many samples into a loop changes their speed: from 0.83 to 1.25 times, and seldom
/// to the last two, which make giants and children.
static const size_t source_sizes[] = {163840, 172032, 184320, TACET_LOOP_SAMPLES, 204800, 221184,
                                      245760, 147456, 294912};

enum {
    SPEEDS = sizeof source_sizes / sizeof *source_sizes,
    USUAL_SPEEDS = SPEEDS - 2,
    TRUE_SPEED = 3,
    LONGEST = 294912,
    LOOP_BINS = TACET_LOOP_SAMPLES / 2,
    STRIP = 32, ///< Bins that share one gain of the tone curve: 8 Hz.
    RESPONSE = TACET_TRAINING_RATE,
    DIRECT = TACET_TRAINING_RATE / 1000,
    /// Echo is early for 35 ms, and then turns late with a time constant of 15 ms.
    EARLY = TACET_TRAINING_RATE * 35 / 1000,
    EARLY_DECAY = TACET_TRAINING_RATE * 15 / 1000,
};

static const float bin_hz = (float)TACET_TRAINING_RATE / TACET_LOOP_SAMPLES;

struct TacetAugmenter {
    TACET_ALIGNED float source[LONGEST];
    TACET_ALIGNED fftwf_complex spectrum[LONGEST / 2 + 1];
    TACET_ALIGNED fftwf_complex room[LOOP_BINS + 1];
    TACET_ALIGNED fftwf_complex late[LOOP_BINS + 1];
    fftwf_plan forward[SPEEDS];
    fftwf_plan inverse;
    size_t speed;
};

TacetAugmenter* tacet_augmenter_new(void) {
    TacetAugmenter* self = tacet_allocate(1, sizeof *self);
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
    bool planned = self->inverse != NULL;
    for (size_t speed = 0; speed < SPEEDS; ++speed) {
        planned &= self->forward[speed] != NULL;
    }
    if (!planned) {
        tacet_augmenter_free(self);
        return NULL;
    }
    return self;
}

void tacet_augmenter_free(TacetAugmenter* self) {
    if (!self) {
        return;
    }
    for (size_t speed = 0; speed < SPEEDS; ++speed) {
        fftwf_destroy_plan(self->forward[speed]);
    }
    fftwf_destroy_plan(self->inverse);
    tacet_free(self);
}

TacetSource tacet_loop_begin(TacetAugmenter* self, TacetDraw* draw, float chance_of_new_speed) {
    const size_t speeds = tacet_draw_chance(draw, 0.35F) ? SPEEDS : USUAL_SPEEDS;
    self->speed = tacet_draw_chance(draw, chance_of_new_speed)
                      ? tacet_random_below(&draw->random, speeds)
                      : TRUE_SPEED;
    memset(self->source, 0, source_sizes[self->speed] * sizeof *self->source);
    return (TacetSource){self->source, source_sizes[self->speed]};
}

void tacet_loop_transform(TacetAugmenter* self, size_t fade) {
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

// Eight running sums let the compiler use vectors.
float tacet_sum_of_squares(const float* values, size_t count) {
    float sums[8] = {0};
    for (size_t i = 0; i + 8 <= count; i += 8) {
        for (size_t lane = 0; lane < 8; ++lane) {
            sums[lane] += values[i + lane] * values[i + lane];
        }
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

static float mean_power(const TacetAugmenter* self, size_t first, size_t count) {
    return tacet_sum_of_squares(self->spectrum[first], 2 * count) / (float)count;
}

float tacet_loop_top_hz(const TacetAugmenter* self) {
    enum { SPAN = 1024, FIRST = 12 };
    const float threshold = 3e-7F * mean_power(self, SPAN / 2, FIRST * SPAN);
    size_t span = LOOP_BINS / SPAN - 1;
    while (span > FIRST && mean_power(self, span * SPAN, SPAN) < threshold) {
        --span;
    }
    return bin_hz * (float)((span - 1) * SPAN);
}

void tacet_loop_change_tone(TacetAugmenter* self, TacetDraw* draw, TacetTone tone) {
    enum { KNOTS = 13 };
    float knots_db[KNOTS];
    for (size_t knot = 0; knot < KNOTS; ++knot) {
        knots_db[knot] = tacet_draw_between(draw, -tone.depth_db, tone.depth_db) +
                         tone.tilt_db_an_octave * ((float)knot - 6);
    }
    const float shift = tacet_draw_between(draw, 0, 1);
    for (size_t first = 0; first < LOOP_BINS; first += STRIP) {
        const float hz = bin_hz * ((float)first + 0.5F * STRIP);
        const float octave = log2f(1 + hz / 20) + shift;
        const size_t knot = (size_t)octave;
        const float db =
            knots_db[knot] + (octave - (float)knot) * (knots_db[knot + 1] - knots_db[knot]);
        const float low = (tone.low_cut_hz / hz) * (tone.low_cut_hz / hz);
        const float high = (hz / tone.high_cut_hz) * (hz / tone.high_cut_hz);
        const float gain = exp2f(db / 6) / sqrtf((1 + low * low) * (1 + high * high));
        float* parts = self->spectrum[first];
        for (size_t i = 0; i < 2 * (size_t)STRIP; ++i) {
            parts[i] *= gain;
        }
    }
}

/// Writes a measured response, moved to start at its direct sound so that the loop keeps its
/// timing.
static void copy_room(TacetDraw* draw, float* response) {
    const TacetRecording* room = tacet_draw_recording(draw, TACET_SOUND_ROOM);
    size_t peak = 0;
    for (size_t i = 0; i < room->count && i < RESPONSE; ++i) {
        peak = abs(room->samples[i]) > abs(room->samples[peak]) ? i : peak;
    }
    const size_t first = peak > DIRECT / 2 ? peak - DIRECT / 2 : 0;
    for (size_t i = 0; i < RESPONSE && first + i < room->count; ++i) {
        response[i] = 0x1p-15F * (float)room->samples[first + i];
    }
}

static void convolve(TacetAugmenter* self, fftwf_complex* out) {
    fftwf_execute_dft_r2c(self->forward[TRUE_SPEED], self->source, self->room);
    for (size_t bin = 0; bin < LOOP_BINS; ++bin) {
        const float re = self->spectrum[bin][0];
        const float im = self->spectrum[bin][1];
        out[bin][0] = re * self->room[bin][0] - im * self->room[bin][1];
        out[bin][1] = re * self->room[bin][1] + im * self->room[bin][0];
    }
}

void tacet_loop_add_room(TacetAugmenter* self, TacetDraw* draw, float driest_db, bool keeps_late) {
    float* response = memset(self->source, 0, TACET_LOOP_SAMPLES * sizeof *self->source);
    if (tacet_draw_has(draw, TACET_SOUND_ROOM) && tacet_draw_chance(draw, 0.65F)) {
        copy_room(draw, response);
    } else {
        tacet_synth_room(draw, response, RESPONSE);
    }
    // The echo is about the same all over a room, so this sets the distance from the microphone.
    const float wet = tacet_draw_gain(draw, driest_db, 10);
    for (size_t i = 3 * (size_t)DIRECT / 2; i < RESPONSE; ++i) {
        response[i] *= wet;
    }
    if (keeps_late) {
        // The whole response waits in the part of the source that no transform reads.
        float* whole = memcpy(response + TACET_LOOP_SAMPLES, response, RESPONSE * sizeof *response);
        float early = 1;
        for (size_t i = 0; i < RESPONSE; ++i) {
            early *= i < EARLY ? 1 : 1 - 1.0F / EARLY_DECAY;
            response[i] *= 1 - early;
        }
        convolve(self, self->late);
        memcpy(response, whole, RESPONSE * sizeof *response);
    }
    convolve(self, self->spectrum);
}

void tacet_loop_make_steady(TacetAugmenter* self, TacetDraw* draw) {
    for (size_t first = 0; first < LOOP_BINS; first += 4 * (size_t)STRIP) {
        const float gain = sqrtf(mean_power(self, first, 4 * (size_t)STRIP));
        memset(self->spectrum[first], 0, 4 * sizeof *self->spectrum * STRIP);
        tacet_synth_hiss(draw, gain, self->spectrum[first], 8 * (size_t)STRIP);
    }
}

static void invert(TacetAugmenter* self, fftwf_complex* spectrum, float gain, TacetLoop* loop) {
    memset(spectrum[0], 0, sizeof *spectrum);
    memset(spectrum[LOOP_BINS], 0, sizeof *spectrum);
    fftwf_execute_dft_c2r(self->inverse, spectrum, loop->samples);
    for (size_t i = 0; i < TACET_LOOP_SAMPLES; ++i) {
        loop->samples[i] *= gain;
    }
}

void tacet_loop_finish(TacetAugmenter* self, TacetLoop* loop, TacetLoop* late_echo) {
    memset(self->spectrum[0], 0, sizeof *self->spectrum);
    const float power = 2 * LOOP_BINS * mean_power(self, 0, LOOP_BINS);
    const float gain = power > 0 ? 1 / sqrtf(power) : 0;
    invert(self, self->spectrum, gain, loop);
    if (late_echo) {
        invert(self, self->late, gain, late_echo);
    }
}
