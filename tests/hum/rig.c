#include "rig.h"

#include "base/denormals.h"
#include "base/random.h"
#include "support/signals.h"

#include <math.h>
#include <stdlib.h>

Take take_of(double rate_hz, double seconds) {
    Take take = {.rate_hz = rate_hz, .cpu = TACET_CPU_BEST};
    (void)tacet_cpu_resolve(&take.cpu);
    take.count = take_index(take, seconds) / take_hop(take) * take_hop(take);
    return take;
}

size_t take_hop(Take take) {
    return (size_t)(take.rate_hz / 200);
}

size_t take_index(Take take, double seconds) {
    return (size_t)(seconds * take.rate_hz);
}

enum { CYCLE = 4096 };

/// Returns the cycle's mean square.
static double fill_cycle(Take take, Tone tone, double* cycle) {
    TacetRandom random = {tone.seed};
    double power = 0;
    for (size_t k = 1; k <= tone.harmonics && (double)(k + 1) * tone.hz < take.rate_hz / 2; ++k) {
        const double phase = 2 * M_PI * (double)tacet_random_between(&random, 0, 1);
        const double amplitude = pow((double)k, -tone.tilt);
        for (size_t i = 0; i <= CYCLE; ++i) {
            cycle[i] += amplitude * cos(2 * M_PI * (double)(k * i % CYCLE) / CYCLE + phase);
        }
        power += amplitude * amplitude / 2;
    }
    return power;
}

float* tone_new(Take take, Tone tone) {
    double cycle[CYCLE + 1] = {0};
    const double gain = pow(10, tone.level_db / 20) / sqrt(fill_cycle(take, tone, cycle));
    float* samples = signal_new(take.count);
    for (size_t i = 0; i < take.count; ++i) {
        const double time = (double)i / take.rate_hz;
        const double swing = 2 * M_PI / 20;
        const double cycles = tone.hz * time + tone.drift_hz / swing * (1 - cos(swing * time));
        const double place = (cycles - floor(cycles)) * CYCLE;
        const size_t at = (size_t)place;
        samples[i] =
            (float)(gain * (cycle[at] + (place - (double)at) * (cycle[at + 1] - cycle[at])));
    }
    return samples;
}

void add_signal(float* to, const float* from, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        to[i] += from[i];
    }
}

void add_tone(Take take, float* to, Tone tone) {
    float* samples = tone_new(take, tone);
    add_signal(to, samples, take.count);
    free(samples);
}

void add_noise(Take take, float* to, double level_db) {
    float* noise = signal_noise(take.count, level_db, 1);
    add_signal(to, noise, take.count);
    free(noise);
}

TacetHum* hum_new(Take take) {
    TacetHum* hum = tacet_allocate(1, sizeof *hum);
    if (!hum) {
        abort();
    }
    tacet_hum_init(hum, take.rate_hz, take_hop(take), take.cpu);
    return hum;
}

float* estimate_hum(Take take, const float* in, bool primed) {
    TacetHum* hum = hum_new(take);
    if (primed) {
        tacet_hum_prime(hum, in, take.count);
    }
    float* estimate = signal_new(take.count);
    const TacetFloatMode mode = tacet_flush_denormals();
    for (size_t at = 0; at < take.count; at += take_hop(take)) {
        tacet_hum_estimate(hum, in + at, estimate + at);
    }
    tacet_float_mode_set(mode);
    free(hum);
    return estimate;
}

double attenuation_db(Take take, const float* hum, const float* estimate, double from, double to) {
    const size_t first = take_index(take, from);
    const size_t end = take_index(take, to) < take.count ? take_index(take, to) : take.count;
    return signal_snr_db(hum + first, estimate + first, end - first);
}
