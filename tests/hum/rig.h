/// Made-up hum and notes, and a run of the hum canceller over a whole signal.
#ifndef TACET_TESTS_HUM_RIG_H
#define TACET_TESTS_HUM_RIG_H

#include "hum/hum.h"

/// A series of harmonics with random phases.
typedef struct {
    double hz;
    double level_db;
    size_t harmonics; ///< Those past half the sample rate are left out.
    double tilt;      ///< Amplitudes fall as the harmonic's number to this power.
    double drift_hz;  ///< The fundamental swings this far each way, once in 20 s.
    uint64_t seed;
} Tone;

typedef struct {
    double rate_hz;
    size_t count;
    TacetCpu cpu;
} Take;

/// Holds whole hops, and runs on the best instruction set.
Take take_of(double rate_hz, double seconds);

size_t take_hop(Take take);

size_t take_index(Take take, double seconds);

/// The caller frees it.
float* tone_new(Take take, Tone tone);

void add_signal(float* to, const float* from, size_t count);

void add_tone(Take take, float* to, Tone tone);

void add_noise(Take take, float* to, double level_db);

/// The caller frees it.
TacetHum* hum_new(Take take);

/// Returns the estimate, which the caller frees. It is zero wherever none was given.
float* estimate_hum(Take take, const float* in, bool primed);

/// How far `estimate` lowers `hum` between two times, in decibels.
double attenuation_db(Take take, const float* hum, const float* estimate, double from, double to);

#endif
