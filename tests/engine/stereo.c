// Two channels: a pair keeps its image, and no channel harms the other.
#include "rig.h"

enum { COUNT = 4 * RATE };

/// Cleans both in place, with the delay taken out.
static void clean_both(float** both, TacetModelKind model, bool linked) {
    TacetDenoiser* denoiser = denoiser_at(RATE, 2);
    tacet_denoiser_set(denoiser, TACET_MODEL, (float)model);
    tacet_denoiser_set(denoiser, TACET_ECONOMY, 0);
    tacet_denoiser_set(denoiser, TACET_LINK, (float)linked);
    tacet_denoiser_process(denoiser, (const float* const*)both, both, COUNT);
    const size_t lag = tacet_denoiser_latency(denoiser);
    for (size_t channel = 0; channel < 2; ++channel) {
        memmove(both[channel], both[channel] + lag, (COUNT - lag) * sizeof(float));
    }
    tacet_denoiser_free(denoiser);
}

enum { KEPT = COUNT - RATE / 25 };

/// How much of `speech` is in `out`.
static double gain_db(const float* speech, const float* out) {
    double product = 0;
    double power = 0;
    for (size_t i = 0; i < KEPT; ++i) {
        product += (double)(speech[i] * out[i]);
        power += (double)(speech[i] * speech[i]);
    }
    return 20 * log10(product / power);
}

TEST(link_treats_one_source_alike_and_without_it_channels_are_alone) {
    for (int linked = 0; linked <= 1; ++linked) {
        float* both[2] = {noisy_speech(COUNT, 10),
                          linked ? noisy_speech(COUNT, 10) : signal_noise(COUNT, -20, 4)};
        float* alone = clean_with(denoiser_with(TACET_ECONOMY, 0), both[0], COUNT);
        for (size_t i = 0; i < COUNT; ++i) {
            both[1][i] *= -0.5F;
        }
        clean_both(both, TACET_MODEL_DEEP, linked);
        assert_at_least(signal_snr_db(alone, both[0], KEPT), linked ? 50 : 200);
        for (size_t i = 0; linked && i < KEPT; ++i) {
            assert_between(both[0][i] + 2 * both[1][i], -1e-6, 1e-6);
        }
        free(both[0]);
        free(both[1]);
        free(alone);
    }
}

TEST(a_voice_loses_nothing_to_loud_noise_on_the_other_channel) {
    float* speech = signal_real_speech(COUNT);
    for (TacetModelKind model = 0; model < TACET_MODEL_COUNT; ++model) {
        float* both[2] = {signal_with_noise(speech, COUNT, 30, 1), signal_noise(COUNT, -8, 2)};
        clean_both(both, model, true);
        assert_between(gain_db(speech, both[0]), -0.5, 0.1);
        assert_at_most(signal_level_db(both[1] + RATE, 2 * (size_t)RATE), -8 - 19);
        free(both[0]);
        free(both[1]);
    }
    free(speech);
}

TEST(two_microphones_come_out_as_well_as_unlinked) {
    float* talkers = signal_real_speech(3 * (size_t)COUNT);
    float* speech[2] = {talkers, talkers + COUNT + SECONDS(0.3)};
    scale(speech[1], COUNT, -12);
    double snrs_db[2][2];
    for (int linked = 0; linked <= 1; ++linked) {
        float* both[2] = {signal_with_noise(speech[0], COUNT, 15, 1),
                          signal_with_noise(speech[1], COUNT, 3, 2)};
        clean_both(both, TACET_MODEL_DEEP, linked);
        for (size_t channel = 0; channel < 2; ++channel) {
            snrs_db[linked][channel] = signal_snr_db(speech[channel], both[channel], KEPT);
            free(both[channel]);
        }
    }
    assert_at_least(snrs_db[1][0], snrs_db[0][0] - 1);
    assert_at_least(snrs_db[1][1], snrs_db[0][1] - 1);
    free(talkers);
}

TEST(a_spaced_pair_in_noise_keeps_its_image) {
    enum { SPACING = 29 };
    float* speech = signal_real_speech(COUNT + SPACING);
    for (int pan_db = 0; pan_db >= -10; pan_db -= 5) {
        float* both[2] = {signal_with_noise(speech + SPACING, COUNT, 5, 1),
                          signal_with_noise(speech, COUNT, 5 + pan_db, 2)};
        scale(both[1], COUNT, pan_db);
        clean_both(both, TACET_MODEL_DEEP, true);
        assert_between(gain_db(speech, both[1]) - gain_db(speech + SPACING, both[0]) - pan_db, -0.5,
                       0.5);
        free(both[0]);
        free(both[1]);
    }
    free(speech);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(link_treats_one_source_alike_and_without_it_channels_are_alone),
        cmocka_unit_test(a_voice_loses_nothing_to_loud_noise_on_the_other_channel),
        cmocka_unit_test(two_microphones_come_out_as_well_as_unlinked),
        cmocka_unit_test(a_spaced_pair_in_noise_keeps_its_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
