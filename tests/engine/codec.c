// The trainer's made-up codec.
#include "train/codec.h"
#include "support/signals.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = TACET_EXAMPLE_SAMPLES };

/// Codes `noisy`, whose wanted part is `speech`.
static TacetExample* coded(const float* noisy, const float* speech, size_t frame, float snr_db) {
    TacetExample* example = tacet_allocate(1, sizeof *example);
    memcpy(example->samples + TACET_EXAMPLE_LEAD, noisy, SAMPLES * sizeof *noisy);
    memcpy(example->wanted, speech, sizeof example->wanted);
    memcpy(example->clean, speech, sizeof example->clean);
    TacetCpu cpu = TACET_CPU_BEST;
    tacet_cpu_resolve(&cpu);
    TacetFft* fft = tacet_allocate(1, sizeof *fft);
    assert_true(tacet_fft_init(fft, frame, cpu));
    tacet_add_codec(example, &(TacetDraw){.random = {1}}, fft, snr_db);
    tacet_fft_destroy(fft);
    tacet_free(fft);
    return example;
}

TEST(clean_speech_is_damaged_as_asked_and_remains_its_own_target) {
    float* speech = signal_real_speech(SAMPLES);
    for (size_t frame = 1024; frame <= 1536; frame += 512) {
        for (int snr_db = 4; snr_db <= 20; snr_db += 8) {
            TacetExample* example = coded(speech, speech, frame, (float)snr_db);
            const float* mixture = example->samples + TACET_EXAMPLE_LEAD;
            // Overlapping frames average half of the error away.
            assert_between(signal_snr_db(speech, mixture, SAMPLES), snr_db, snr_db + 6);
            assert_at_least(signal_snr_db(mixture, example->wanted, SAMPLES), 100);
            assert_at_least(signal_snr_db(mixture, example->clean, SAMPLES), 100);
            tacet_free(example);
        }
    }
    free(speech);
}

TEST(damage_to_noise_stays_out_of_the_target) {
    float* noise = signal_noise(SAMPLES, -20, 1);
    float* silence = signal_new(SAMPLES);
    TacetExample* example = coded(noise, silence, 1024, 10);
    assert_between(signal_snr_db(noise, example->samples + TACET_EXAMPLE_LEAD, SAMPLES), 10, 16);
    assert_at_most(signal_level_db(example->clean, SAMPLES), -200);
    tacet_free(example);
    free(silence);
    free(noise);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_speech_is_damaged_as_asked_and_remains_its_own_target),
        cmocka_unit_test(damage_to_noise_stays_out_of_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
