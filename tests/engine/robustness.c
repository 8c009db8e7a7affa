// Level, and what real inputs do wrong: none may leave a trace.
#include "rig.h"

#include <float.h>

enum { COUNT = 7 * RATE, MISHAP = RATE, SETTLED = 5 * RATE };

static TacetDenoiser* whole_network(void) {
    return denoiser_with(TACET_ECONOMY, 0);
}

TEST(level_does_not_matter) {
    float* in = noisy_speech(COUNT, 10);
    for (int model = 0; model < TACET_MODEL_COUNT; ++model) {
        float* out[2];
        const double levels_db[] = {-5, -50};
        for (size_t i = 0; i < 2; ++i) {
            scale(in, COUNT, levels_db[i] - signal_level_db(in, COUNT));
            out[i] = clean_with(denoiser_with(TACET_MODEL, (float)model), in, COUNT);
        }
        scale(out[1], COUNT, 45);
        assert_at_least(signal_snr_db(out[0], out[1], COUNT), 60);
        free(out[0]);
        free(out[1]);
    }
    free(in);
}

/// Compares the output from `settled` on with that of undisturbed input, and frees `in`.
static void assert_recovers(float* in, size_t settled, double least_db) {
    float* calm = noisy_speech(COUNT, 10);
    float* expected = clean_with(whole_network(), calm, COUNT);
    float* out = clean_with(whole_network(), in, COUNT);
    for (size_t i = 0; i < COUNT; ++i) {
        assert_true(isfinite(out[i]));
    }
    assert_at_least(signal_snr_db(expected + settled, out + settled, SECONDS(1)), least_db);
    free(calm);
    free(expected);
    free(out);
    free(in);
}

TEST(a_30_db_step_settles_within_two_seconds) {
    for (int step_db = -30; step_db <= 30; step_db += 60) {
        float* in = noisy_speech(COUNT, 10);
        scale(in, SECONDS(3), step_db);
        assert_recovers(in, SECONDS(5), 25);
    }
}

TEST(wild_samples_leave_no_trace) {
    const float wild[] = {NAN, INFINITY, -INFINITY, FLT_MAX, 1e-42F, 1};
    for (size_t kind = 0; kind < COUNT_OF(wild); ++kind) {
        float* in = noisy_speech(COUNT, 10);
        for (size_t i = 0; i < SECONDS(0.2); ++i) {
            in[MISHAP + i] = wild[kind];
        }
        assert_recovers(in, SETTLED, 25);
    }
}

TEST(clipping_leaves_no_trace) {
    float* in = noisy_speech(COUNT, 10);
    for (size_t i = MISHAP; i < 2 * (size_t)MISHAP; ++i) {
        in[i] = fminf(fmaxf(100 * in[i], -1), 1);
    }
    assert_recovers(in, SETTLED, 25);
}

TEST(a_dc_offset_costs_quiet_speech_nothing) {
    float* speech = signal_real_speech(SECONDS(3));
    scale(speech, SECONDS(3), -56 - signal_level_db(speech, SECONDS(3)));
    const float offsets[] = {0, 0.0005F, 0.05F, -0.3F};
    for (int model = 0; model < TACET_MODEL_COUNT; ++model) {
        double without_db = 0;
        for (size_t o = 0; o < COUNT_OF(offsets); ++o) {
            float* in = signal_with_noise(speech, SECONDS(3), 10, 1);
            for (size_t i = 0; i < SECONDS(3); ++i) {
                in[i] += offsets[o];
            }
            float* out = clean_with(denoiser_with(TACET_MODEL, (float)model), in, SECONDS(3));
            // The input's end, where the offset stops, is a click.
            const double snr_db = signal_snr_db(speech, out, SECONDS(2.9));
            without_db = o == 0 ? snr_db : without_db;
            assert_at_least(snr_db, fmax(14, without_db - 1));
            free(in);
            free(out);
        }
    }
    free(speech);
}

TEST(minutes_of_silence_change_nothing) {
    float* in = noisy_speech(COUNT, 10);
    float* silence = signal_new(SECONDS(1));
    float* out[2];
    for (size_t run = 0; run < 2; ++run) {
        TacetDenoiser* denoiser = denoiser_at(RATE, 1);
        feed(denoiser, in, SECONDS(3));
        feed(denoiser, silence, SECONDS(1));
        for (size_t second = 0; second < 120 * run; ++second) {
            run_into(denoiser, silence, silence, SECONDS(1));
        }
        assert_at_most(signal_level_db(silence, SECONDS(1)), -300);
        out[run] = clean_with(denoiser, in + SECONDS(3), SECONDS(2));
    }
    assert_memory_equal(out[0], out[1], SECONDS(2) * sizeof(float));
    free(out[0]);
    free(out[1]);
    free(silence);
    free(in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_does_not_matter),
        cmocka_unit_test(a_30_db_step_settles_within_two_seconds),
        cmocka_unit_test(wild_samples_leave_no_trace),
        cmocka_unit_test(clipping_leaves_no_trace),
        cmocka_unit_test(a_dc_offset_costs_quiet_speech_nothing),
        cmocka_unit_test(minutes_of_silence_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
