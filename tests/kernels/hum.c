// The search's scores and the Kalman filters have no twin. They are held to the baseline's build.
#include "harness.h"

#include "hum/harmonics.h"
#include "hum/search.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { RATE = 48000, HOP = 240, FRAME = 91 * TACET_HUM_BLOCK };

static const TacetOscillator mains = {0.7, 2 * M_PI * 50.1 / RATE};

static double complex harmonic(size_t index, double phase) {
    return cexp((double complex)I * (double)(index + 1) * phase);
}

static double complex phasor_at(const TacetPhasors* phasors, size_t index) {
    return (double complex)(phasors->re[index] + I * phasors->im[index]);
}

static void expect_phasor(const Check* check, const char* what, const TacetPhasors* phasors,
                          size_t index, double complex twin) {
    expect_close(check, what, (const float[]){phasors->re[index], phasors->im[index]},
                 (const float[]){(float)creal(twin), (float)cimag(twin)}, 2, (Tolerance){1e-4F});
}

static double complex twin_analyse(const float* frame, size_t index) {
    const double reach = M_PI * TACET_HUM_FRAME_CYCLES / mains.step;
    double complex sum = 0;
    for (size_t i = 0; i < FRAME; ++i) {
        const double time = (double)i - (FRAME - 1) / 2.0;
        const double weight = fabs(time) < reach ? (1 + cos(M_PI * time / reach)) / reach : 0;
        sum += weight * (double)frame[i] * harmonic(index, -mains.phase - mains.step * time);
    }
    return sum;
}

void check_sinusoids(Check* check) {
    const TacetSinusoidKernels* kernels = TACET_CHOOSE(tacet_sinusoids, check->cpu);
    static float frame[FRAME];
    TacetPhasors phasors;
    draw(check, frame, sizeof frame, -10, 10);
    kernels->analyse(frame, FRAME, mains, &phasors);
    TacetPhasors rotated = phasors;
    kernels->rotate(&rotated, 0.3);
    for (size_t k = 0; k < TACET_HUM_HARMONICS; ++k) {
        expect_phasor(check, "analysed", &phasors, k, twin_analyse(frame, k));
        expect_phasor(check, "rotated", &rotated, k, phasor_at(&phasors, k) * harmonic(k, 0.3));
    }
    float synthesised[HOP];
    for (size_t count = HOP - 1; count <= HOP; ++count) {
        float twin[HOP] = {0};
        kernels->synthesise(&phasors, mains, count, synthesised);
        for (size_t i = 0; i < count * TACET_HUM_HARMONICS; ++i) {
            twin[i % count] +=
                (float)creal(phasor_at(&phasors, i / count) *
                             harmonic(i / count, mains.phase + mains.step * (double)(i % count)));
        }
        expect_close(check, "synthesised", synthesised, twin, count, (Tolerance){2e-3F});
    }
    TIMED(check, "analyse") {
        kernels->analyse(frame, FRAME, mains, &rotated);
    }
    TIMED(check, "synthesise") {
        kernels->synthesise(&phasors, mains, HOP, synthesised);
    }
    TIMED(check, "rotate") {
        kernels->rotate(&rotated, 0.3);
    }
}

void check_search(Check* check) {
    static TacetHumSearch searches[2];
    memset(searches, 0, sizeof searches);
    tacet_hum_search_init(&searches[0], RATE, HOP, check->cpu);
    tacet_hum_search_init(&searches[1], RATE, HOP, TACET_CPU_BASELINE);
    float hop[TACET_HUM_MAX_HOP];
    for (size_t start = 0; start < RATE; start += HOP) {
        draw(check, hop, sizeof hop, -1, 1);
        for (size_t i = 0; i < HOP; ++i) {
            hop[i] += (float)fmod((double)(start + i) * mains.step / (2 * M_PI), 1);
        }
        tacet_hum_search_update(&searches[0], hop);
        tacet_hum_search_update(&searches[1], hop);
        EXPECT_CLOSE(check, searches[0].state.frame, searches[1].state.frame, 1e-4F, 1e-4F);
        EXPECT_CLOSE(check, searches[0].state.sums, searches[1].state.sums, 1e-2F);
        EXPECT_CLOSE(check, searches[0].state.best.score, searches[1].state.best.score, 1e-2F,
                     1e-3F);
    }
    expect(check, "the search finds the hum", searches[0].state.best.nominal_hz == 50);
    TIMED(check, "one hop") {
        tacet_hum_search_update(searches, hop);
    }
}

void check_harmonics(Check* check) {
    const TacetHarmonicKernels* kernels = TACET_CHOOSE(tacet_harmonics, check->cpu);
    TacetHarmonics harmonics = {.bias_rate = 0.5F, .count = TACET_HUM_HARMONICS - 9};
    TacetPhasors frame;
    draw(check, harmonics.variance, sizeof harmonics.variance, 1, 2);
    for (unsigned frames = 0; frames < 20; ++frames) {
        TacetHarmonics baseline = harmonics;
        draw(check, &frame, sizeof frame, 0, 1);
        const TacetHumFit fit = kernels->compare(&harmonics, &frame, 1e-4F);
        const TacetHumFit wanted = tacet_harmonics_baseline.compare(&baseline, &frame, 1e-4F);
        EXPECT_CLOSE(check, fit, wanted, 1e-4F, 1e-4F);
        kernels->update(&harmonics, &frame, 1e-4F);
        tacet_harmonics_baseline.update(&baseline, &frame, 1e-4F);
        expect_close(check, "harmonics", &harmonics, &baseline,
                     offsetof(TacetHarmonics, bias_rate) / sizeof(float),
                     (Tolerance){1e-4F, 1e-4F});
    }
    TIMED(check, "compare") {
        kernels->compare(&harmonics, &frame, 1e-4F);
    }
    TIMED(check, "update") {
        kernels->update(&harmonics, &frame, 1e-4F);
    }
}
