#include "harness.h"

#include "dsp/samples.h"
#include "dsp/stft.h"

#include <math.h>
#include <string.h>

typedef float Hop[TACET_HOP_ROOM];

static TacetMoments twin_admit(float* samples, size_t count) {
    double mean = 0;
    double power = 0;
    for (size_t i = 0; i < count; ++i) {
        samples[i] = isfinite(samples[i]) ? fminf(fmaxf(samples[i], -1e10F), 1e10F) : 0;
        mean += (double)samples[i] / (double)count;
        power += pow((double)samples[i], 2) / (double)count;
    }
    return (TacetMoments){(float)mean, (float)(power - mean * mean), power > 1e-20};
}

static void check_admit(Check* check, size_t count, float level, float oddity) {
    Hop samples;
    Hop twin;
    draw(check, samples, sizeof samples, -level / 2, level);
    samples[tacet_random_below(&check->random, count)] = oddity;
    memcpy(twin, samples, sizeof twin);
    const TacetMoments got = TACET_CHOOSE(tacet_samples, check->cpu)->admit(samples, count);
    const TacetMoments wanted = twin_admit(twin, count);
    expect_close(check, "admitted", samples, twin, count, (Tolerance){0});
    EXPECT_CLOSE(check, got.mean, wanted.mean, .relative = 1e-5F);
    EXPECT_CLOSE(check, got.variance, wanted.variance, 1e-30F, 1e-5F);
    expect(check, "has_sound", got.has_sound == wanted.has_sound);
}

void check_samples(Check* check) {
    static const size_t counts[] = {40, 55, 220, TACET_MAX_HOP, 240};
    const TacetSampleKernels* kernels = TACET_CHOOSE(tacet_samples, check->cpu);
    Hop samples;
    Hop rest;
    Hop ramp;
    Hop sum;
    draw(check, samples, sizeof samples, -1, 1);
    for (size_t c = 0; c < sizeof counts / sizeof *counts; ++c) {
        const size_t count = counts[c];
        check_admit(check, count, 1, NAN);
        check_admit(check, count, 1, -INFINITY);
        check_admit(check, count, 1, 1e30F);
        check_admit(check, count, 1e-11F, 0);
        kernels->split_ramp(samples, 0.25F, -0.5F, 0.9F, count, rest, ramp);
        kernels->add(samples, ramp, -3, count, sum);
        for (size_t i = 0; i < count; ++i) {
            const float line = 0.25F - 0.75F * (float)(i + 1) / (float)count;
            const float got[] = {rest[i], ramp[i], sum[i]};
            const float twin[] = {samples[i] - line, 0.9F * line, samples[i] - 3 * ramp[i]};
            EXPECT_CLOSE(check, got, twin, 1e-6F);
        }
    }
    TIMED(check, "admit") {
        kernels->admit(samples, 240);
    }
    TIMED(check, "split_ramp") {
        kernels->split_ramp(samples, 0, 1, 1, 240, rest, ramp);
    }
    TIMED(check, "add") {
        kernels->add(samples, ramp, 1, 240, sum);
    }
}
