// The vector kernels against plain trigonometry, for seeded amplitudes, phases and rates.
#include "base/random.h"
#include "rig.h"
#include "support/signals.h"
#include "support/unit.h"

#include <stdlib.h>

static float* sum_directly(const TacetPhasors* phasors, TacetOscillator start, size_t count) {
    float* samples = signal_new(count);
    for (size_t i = 0; i < count; ++i) {
        for (size_t k = 0; k < TACET_HUM_HARMONICS; ++k) {
            const double phase = (double)(k + 1) * (start.phase + start.step * (double)i);
            samples[i] +=
                (float)((double)phasors->re[k] * cos(phase) - (double)phasors->im[k] * sin(phase));
        }
    }
    return samples;
}

static void check_kernels(const TacetSinusoidKernels* kernels, double rate_hz, uint64_t seed) {
    TacetRandom random = {seed};
    TacetPhasors phasors;
    for (size_t k = 0; k < TACET_HUM_HARMONICS; ++k) {
        phasors.re[k] = tacet_random_normal(&random);
        phasors.im[k] = tacet_random_normal(&random);
    }
    const double cycle = rate_hz / (double)tacet_random_between(&random, 49.5F, 60.5F);
    const TacetOscillator start = {(double)tacet_random_between(&random, -7, 7), 2 * M_PI / cycle};
    const size_t length =
        TACET_HUM_BLOCK * (size_t)ceil(TACET_HUM_FRAME_CYCLES * cycle / TACET_HUM_BLOCK);
    float* expected = sum_directly(&phasors, start, length);

    const size_t hop = (size_t)(rate_hz / 200);
    float* samples = signal_new(hop);
    kernels->synthesise(&phasors, start, hop, samples);
    assert_at_least(signal_snr_db(expected, samples, hop), 70);

    const TacetOscillator centre = {start.phase + start.step * ((double)length - 1) / 2,
                                    start.step};
    TacetPhasors measured;
    kernels->analyse(expected, length, centre, &measured);
    assert_at_least(signal_snr_db(phasors.re, measured.re, TACET_HUM_HARMONICS), 70);
    assert_at_least(signal_snr_db(phasors.im, measured.im, TACET_HUM_HARMONICS), 70);
    free(samples);
    free(expected);
}

TEST(analysis_and_synthesis_match_the_direct_sum) {
    const double rates[] = {11025, 44100, 192000};
    for (TacetCpu cpu = TACET_CPU_BASELINE; cpu <= TACET_CPU_AVX512; ++cpu) {
        for (size_t i = 0; i < sizeof rates / sizeof *rates; ++i) {
            if (tacet_cpu_resolve(&cpu) == TACET_OK) {
                check_kernels(TACET_CHOOSE(tacet_sinusoids, cpu), rates[i], 3 * i + cpu);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(analysis_and_synthesis_match_the_direct_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
