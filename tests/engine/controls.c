// What each model and control does to the sound.
#include "rig.h"

enum { COUNT = 4 * RATE };

static void learn(TacetDenoiser* denoiser, const float* in, size_t count) {
    tacet_denoiser_set(denoiser, TACET_LEARN, 1);
    feed(denoiser, in, count);
    tacet_denoiser_set(denoiser, TACET_LEARN, 0);
}

TEST(every_model_cleans_real_speech_and_spares_clean_speech) {
    float* speech = signal_real_speech(COUNT);
    for (int model = 0; model < TACET_MODEL_COUNT; ++model) {
        const double snrs_db[][2] = {{5, 13}, {60, 25}};
        for (size_t i = 0; i < COUNT_OF(snrs_db); ++i) {
            float* in = signal_with_noise(speech, COUNT, snrs_db[i][0], 1);
            float* out = clean_with(denoiser_with(TACET_MODEL, (float)model), in, COUNT);
            assert_at_least(signal_snr_db(speech, out, COUNT), snrs_db[i][1]);
            free(in);
            free(out);
        }
    }
    free(speech);
}

TEST(steady_noise_drops_by_the_reduction) {
    float* in = signal_noise(COUNT, -40, 2);
    for (int reduction = 6; reduction <= 30; reduction += 8) {
        float* out = clean_with(denoiser_with(TACET_REDUCTION, (float)reduction), in, COUNT);
        assert_between(drop_db(in, out, SECONDS(1.5), SECONDS(2)), reduction - 2, reduction + 0.1);
        free(out);
    }
    free(in);
}

TEST(ultrasonic_hiss_drops_under_speech_too) {
    float* speech = signal_real_speech(COUNT);
    float* in = signal_with_noise(speech, COUNT, 10, 8);
    float* both[] = {in, clean_with(denoiser_at(RATE, 1), in, COUNT)};
    // Each round of differences lifts the very top of the spectrum over the rest.
    for (size_t round = 0; round < 32; ++round) {
        for (size_t i = COUNT - 1; i > 0; --i) {
            both[round % 2][i] = 0.5F * (both[round % 2][i] - both[round % 2][i - 1]);
        }
    }
    assert_at_least(drop_db(both[0], both[1], SECONDS(1), SECONDS(2.5)), 15);
    free(speech);
    free(both[0]);
    free(both[1]);
}

TEST(output_and_what_listen_plays_add_up_to_the_input) {
    float* in = noisy_speech(COUNT, 10);
    float* out = clean_with(denoiser_at(RATE, 1), in, COUNT);
    float* removed = clean_with(denoiser_with(TACET_LISTEN, 1), in, COUNT);
    assert_between(drop_db(in, removed, 0, COUNT), 5, 15);
    for (size_t i = 0; i < COUNT; ++i) {
        out[i] += removed[i];
    }
    assert_at_least(signal_snr_db(in, out, COUNT), 120);
    free(in);
    free(out);
    free(removed);
}

TEST(the_gate_turns_pauses_down_and_keeps_speech) {
    float* speech = signal_real_speech(COUNT);
    memset(speech + COUNT / 2, 0, COUNT / 2 * sizeof *speech);
    float* in = signal_with_noise(speech, COUNT, 15, 3);
    float* open = clean_with(denoiser_at(RATE, 1), in, COUNT);
    float* gated = clean_with(denoiser_with(TACET_GATE, 20), in, COUNT);
    assert_between(drop_db(open, gated, SECONDS(3), SECONDS(0.9)), 19.5, 20.5);
    assert_between(drop_db(open, gated, 0, SECONDS(2)), 0, 0.2);
    free(speech);
    free(in);
    free(open);
    free(gated);
}

// A click is a jump from one sample to the next far larger than the tone itself makes.
TEST(no_control_clicks) {
    const TacetControl controls[] = {TACET_REDUCTION, TACET_MODEL,      TACET_GATE,
                                     TACET_ECONOMY,   TACET_LISTEN,     TACET_GUARD,
                                     TACET_ENABLED,   TACET_KEEP_MUSIC, TACET_DEREVERB};
    enum { BLOCK = 4001 };
    for (size_t c = 0; c < COUNT_OF(controls); ++c) {
        const TacetValueInfo* info = tacet_control_info(controls[c]);
        TacetDenoiser* denoiser = denoiser_at(RATE, 1);
        float* samples = signal_new(COUNT);
        for (size_t i = 0; i < COUNT; ++i) {
            samples[i] = (float)sin(2 * M_PI * 200 * (double)i / RATE);
        }
        for (size_t block = 0; block < COUNT / BLOCK; ++block) {
            tacet_denoiser_set(denoiser, controls[c], block % 2 ? info->minimum : info->maximum);
            run_into(denoiser, samples + block * BLOCK, samples + block * BLOCK, BLOCK);
        }
        for (size_t i = BLOCK; i < (size_t)COUNT / BLOCK * BLOCK; ++i) {
            assert_at_most(fabsf(samples[i] - samples[i - 1]), 1.5 * 2 * M_PI * 200 / RATE);
        }
        tacet_denoiser_free(denoiser);
        free(samples);
    }
}

TEST(a_profile_is_the_same_density_at_any_rate) {
    const double rates[] = {8000, 44100, 192000};
    for (size_t r = 0; r < COUNT_OF(rates); ++r) {
        const size_t count = (size_t)(4 * rates[r]);
        float* noise = signal_noise(count, -80 + 10 * log10(rates[r] / 2), 5);
        TacetDenoiser* denoiser = denoiser_at(rates[r], 1);
        learn(denoiser, noise, count);
        TacetProfile profile;
        tacet_denoiser_get_profile(denoiser, 0, &profile);
        assert_between(profile.hz[profile.count - 1], fmin(0.48 * rates[r], 21000), rates[r] / 2);
        for (size_t point = 0; point < profile.count; ++point) {
            assert_between(profile.db[point], -81.5, -78.5);
        }
        tacet_denoiser_free(denoiser);
        free(noise);
    }
}

TEST(silence_or_a_short_take_leaves_the_old_profile) {
    float* noise = signal_noise(COUNT, -30, 6);
    float* silence = signal_new(COUNT);
    TacetDenoiser* denoiser = denoiser_at(RATE, 1);
    TacetProfile before;
    TacetProfile after;
    learn(denoiser, noise, SECONDS(0.5));
    tacet_denoiser_get_profile(denoiser, 0, &before);
    learn(denoiser, silence, COUNT);
    learn(denoiser, noise, SECONDS(0.45));
    tacet_denoiser_reset(denoiser);
    tacet_denoiser_get_profile(denoiser, 0, &after);
    assert_int_equal(tacet_denoiser_profiles_learned(denoiser), 1);
    assert_int_equal(after.count, TACET_PROFILE_MAX_POINTS);
    assert_memory_equal(&before, &after, sizeof before);
    tacet_denoiser_free(denoiser);
    free(noise);
    free(silence);
}

TEST(a_profile_informs_every_model_unless_switched_off) {
    float* in = noisy_speech(COUNT, 10);
    float* noise = signal_noise(COUNT, -32, 7);
    for (int model = 0; model < TACET_MODEL_COUNT; ++model) {
        float* plain = clean_with(denoiser_with(TACET_MODEL, (float)model), in, COUNT);
        for (int used = 0; used <= 1; ++used) {
            TacetDenoiser* denoiser = denoiser_with(TACET_MODEL, (float)model);
            learn(denoiser, noise, COUNT);
            tacet_denoiser_reset(denoiser);
            tacet_denoiser_set(denoiser, TACET_USE_PROFILE, (float)used);
            float* out = clean_with(denoiser, in, COUNT);
            assert_between(signal_snr_db(plain, out, COUNT), used ? 15 : 200, used ? 60 : HUGE_VAL);
            free(out);
        }
        free(plain);
    }
    free(in);
    free(noise);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_cleans_real_speech_and_spares_clean_speech),
        cmocka_unit_test(steady_noise_drops_by_the_reduction),
        cmocka_unit_test(ultrasonic_hiss_drops_under_speech_too),
        cmocka_unit_test(output_and_what_listen_plays_add_up_to_the_input),
        cmocka_unit_test(the_gate_turns_pauses_down_and_keeps_speech),
        cmocka_unit_test(no_control_clicks),
        cmocka_unit_test(a_profile_is_the_same_density_at_any_rate),
        cmocka_unit_test(silence_or_a_short_take_leaves_the_old_profile),
        cmocka_unit_test(a_profile_informs_every_model_unless_switched_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
