// Hum is cancelled: soon, deeply, under speech, and through changes.
#include "rig.h"
#include "support/signals.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

static const Tone mains = {.hz = 50, .level_db = -32, .harmonics = 39, .tilt = 1};

/// Takes over `in`, and returns how far `hum`, once added to it, is lowered between two times.
static double cancel(Take take, float* in, float* hum, bool primed, double from, double to) {
    add_signal(in, hum, take.count);
    add_noise(take, in, -70);
    float* estimate = estimate_hum(take, in, primed);
    const double result = attenuation_db(take, hum, estimate, from, to);
    free(estimate);
    free(hum);
    free(in);
    return result;
}

static double cancel_plain(Take take, float* hum, double from, double to) {
    return cancel(take, signal_new(take.count), hum, false, from, to);
}

TEST(plain_hum_goes_in_half_a_second_at_every_rate_and_instruction_set) {
    const double rates[] = {8000, 11025, 22050, 44100, 48000, 96000, 192000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; ++i) {
        for (TacetCpu cpu = TACET_CPU_BASELINE; cpu <= TACET_CPU_AVX512; ++cpu) {
            Take take = take_of(rates[i], 0.8);
            take.cpu = cpu;
            if (tacet_cpu_resolve(&take.cpu) == TACET_OK) {
                Tone tone = mains;
                tone.hz = (i + cpu) % 2 ? 49.8 : 60.2;
                assert_at_least(cancel_plain(take, tone_new(take, tone), 0.5, 0.8), 35);
            }
        }
    }
}

TEST(drifting_hum_and_buzz_go_from_under_speech) {
    const Take take = take_of(REAL_SPEECH_RATE, 6);
    for (uint64_t seed = 0; seed < 8; ++seed) {
        const double hz = seed & 1U ? 50 : 60;
        const Tone tone = {hz, -32, (size_t)(4000 / hz), seed & 2U ? 1 : 0.3, 0.2, seed};
        const bool primed = seed & 4U;
        assert_at_least(cancel(take, signal_real_speech(take.count), tone_new(take, tone), primed,
                               primed ? 0 : 3, primed ? 0.5 : 6),
                        30);
    }
}

TEST(a_lone_fundamental_goes_within_three_seconds) {
    const Take take = take_of(16000, 4);
    for (int step = -4; step <= 4; ++step) {
        const Tone tone = {
            .hz = (step % 2 ? 50 : 60) + 0.05 * step, .level_db = -32, .harmonics = 1};
        assert_at_least(cancel_plain(take, tone_new(take, tone), 3, 4), 40);
    }
}

TEST(a_rectifiers_even_harmonics_go_from_under_speech) {
    const Take take = take_of(REAL_SPEECH_RATE, 6);
    const Tone tone = {.hz = 100, .level_db = -32, .harmonics = 20, .tilt = 1};
    assert_at_least(cancel(take, signal_real_speech(take.count), tone_new(take, tone), false, 3, 6),
                    30);
}

TEST(hum_is_found_again_after_a_cut_or_a_change_of_level) {
    const Take take = take_of(16000, 5);
    const float gains[] = {-1, 0.25F, 4};
    for (size_t i = 0; i < sizeof gains / sizeof *gains; ++i) {
        float* hum = tone_new(take, mains);
        for (size_t at = take_index(take, 2); at < take.count; ++at) {
            hum[at] *= gains[i];
        }
        assert_at_least(cancel_plain(take, hum, 3.5, 5), 35);
    }
}

TEST(priming_cancels_hum_that_begins_late_from_its_beginning) {
    const Take take = take_of(44100, 2);
    for (int step = 0; step < 12; ++step) {
        const double onset = 0.007 * step * step;
        float* hum = tone_new(take, mains);
        memset(hum, 0, take_index(take, onset) * sizeof *hum);
        assert_at_least(cancel(take, signal_new(take.count), hum, true, onset + 0.04, onset + 0.3),
                        30);
    }
}

TEST(an_offset_changes_nothing) {
    const Take take = take_of(44100, 1);
    float* in = signal_new(take.count);
    for (size_t i = 0; i < take.count; ++i) {
        in[i] = 0.5F;
    }
    assert_at_least(cancel(take, in, tone_new(take, mains), false, 0.6, 1), 35);
}

TEST(the_lock_outlasts_samples_that_are_not_audio) {
    const Take take = take_of(16000, 3);
    const float spikes[] = {NAN, INFINITY, -3e38F, 1e10F};
    for (size_t i = 0; i < sizeof spikes / sizeof *spikes; ++i) {
        float* in = signal_new(take.count);
        in[100] = in[take_index(take, 2)] = spikes[i];
        assert_at_least(cancel(take, in, tone_new(take, mains), i % 2, 1.5, 3), 35);
    }
}

TEST(a_reset_forgets_everything) {
    const Take take = take_of(16000, 1);
    const size_t hop = take_hop(take);
    float* in = tone_new(take, mains);
    float* fresh = estimate_hum(take, in, false);
    float* again = signal_new(take.count);
    TacetHum* hum = hum_new(take);
    tacet_hum_prime(hum, in, take.count);
    assert_true(tacet_hum_estimate(hum, in, again));
    memset(again, 0, hop * sizeof *again);
    tacet_hum_reset(hum);
    for (size_t at = 0; at < take.count; at += hop) {
        tacet_hum_estimate(hum, in + at, again + at);
    }
    assert_at_least(signal_snr_db(fresh, again, take.count), 120);
    free(hum);
    free(again);
    free(fresh);
    free(in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_hum_goes_in_half_a_second_at_every_rate_and_instruction_set),
        cmocka_unit_test(drifting_hum_and_buzz_go_from_under_speech),
        cmocka_unit_test(a_lone_fundamental_goes_within_three_seconds),
        cmocka_unit_test(a_rectifiers_even_harmonics_go_from_under_speech),
        cmocka_unit_test(hum_is_found_again_after_a_cut_or_a_change_of_level),
        cmocka_unit_test(priming_cancels_hum_that_begins_late_from_its_beginning),
        cmocka_unit_test(an_offset_changes_nothing),
        cmocka_unit_test(the_lock_outlasts_samples_that_are_not_audio),
        cmocka_unit_test(a_reset_forgets_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
