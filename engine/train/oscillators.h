/// The parts that made-up sounds are built from.
#ifndef TACET_TRAIN_OSCILLATORS_H
#define TACET_TRAIN_OSCILLATORS_H

#include "train/corpus.h"

#include <math.h>

static const float rate = TACET_TRAINING_RATE;

static const float two_pi = 2 * (float)M_PI;

enum { CYCLE = 2048, MAX_RINGS = 6 };

/// One cycle of a waveform, with its first sample repeated at the end.
typedef struct {
    float at[CYCLE + 1];
} Cycle;

static inline void add_harmonic(Cycle* cycle, size_t number, float amplitude, float phase) {
    const double step = 2 * M_PI * (double)number / CYCLE;
    const double twice_cosine = 2 * cos(step);
    double now = (double)amplitude * sin((double)phase);
    double before = (double)amplitude * sin((double)phase - step);
    for (size_t i = 0; i <= CYCLE; ++i) {
        cycle->at[i] += (float)now;
        const double next = twice_cosine * now - before;
        before = now;
        now = next;
    }
}

static inline float read_cycle(const Cycle* cycle, double* phase, float hz) {
    *phase += (double)(hz * (CYCLE / rate));
    *phase -= *phase >= CYCLE ? CYCLE : 0;
    const size_t index = (size_t)*phase;
    const float along = (float)(*phase - (double)index);
    return cycle->at[index] + along * (cycle->at[index + 1] - cycle->at[index]);
}

static inline void add_ring(float hz, float seconds, float amplitude, float* samples,
                            size_t count) {
    const float decay = expf(-1 / (seconds * rate));
    const float twice_cosine = 2 * decay * cosf(two_pi * hz / rate);
    const size_t length = (size_t)fminf((float)count, 7 * seconds * rate);
    float now = amplitude * sinf(two_pi * hz / rate);
    float before = 0;
    for (size_t i = 0; i < length; ++i) {
        samples[i] += now;
        const float next = twice_cosine * now - decay * decay * before;
        before = now;
        now = next;
    }
}

static inline void add_burst(TacetDraw* draw, float seconds, float brightness, float amplitude,
                             float* samples, size_t count) {
    const float decay = expf(-1 / (seconds * rate));
    const size_t length = (size_t)fminf((float)count, 7 * seconds * rate);
    float dulled = 0;
    amplitude /= sqrtf(brightness);
    for (size_t i = 0; i < length; ++i) {
        dulled += brightness * (amplitude * tacet_random_normal(&draw->random) - dulled);
        samples[i] += dulled;
        amplitude *= decay;
    }
}

static inline void shape_instrument(TacetDraw* draw, float hz, Cycle* cycle) {
    const float rolloff = tacet_draw_between(draw, 0.6F, 3);
    const float top_hz = tacet_draw_chance(draw, 0.08F) ? hz : tacet_draw_ratio(draw, 2500, 16000);
    for (size_t number = 1; (float)number * hz <= top_hz && number < 60; ++number) {
        const float amplitude = powf((float)number, -rolloff) * tacet_draw_gain(draw, -10, 4);
        add_harmonic(cycle, number, amplitude, tacet_draw_between(draw, 0, two_pi));
    }
}

#endif
