// The ranking, the controller, and the SNR estimate that drives it.
#include "dsp/snr.h"
#include "prune/controller.h"
#include "rig.h"

static TacetModel* builtin(int kind) {
    TacetModel* model = NULL;
    assert_int_equal(tacet_model_builtin((TacetModelKind)kind, &model), TACET_OK);
    return model;
}

static double bundle_energy(const TacetStoredLayer* layer, size_t group, size_t input) {
    double sum = 0;
    for (size_t member = 0; member < TACET_GROUP_SIZE; ++member) {
        sum += pow(layer->weights[group * TACET_GROUP_SIZE + member][input], 2);
    }
    return sum;
}

TEST(the_smallest_connections_go_first) {
    TacetModel* model = builtin(TACET_MODEL_VOICE);
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        const TacetRanking* ranking = &model->networks[0].rankings[layer];
        for (size_t level = 1; level <= TACET_FULL_LEVEL; ++level) {
            double least_kept = HUGE_VAL;
            double most_pruned = 0;
            size_t bundles = 0;
            for (size_t group = 0; group < TACET_GROUPS; ++group) {
                const size_t kept = ranking->kept[level][group];
                bundles += kept;
                for (size_t rank = 0; rank < TACET_NEURONS; ++rank) {
                    const double energy = bundle_energy(&model->networks[0].layers[layer], group,
                                                        ranking->inputs[group][rank]);
                    least_kept = rank < kept ? fmin(least_kept, energy) : least_kept;
                    most_pruned = rank < kept ? most_pruned : fmax(most_pruned, energy);
                }
            }
            assert_at_most(most_pruned, least_kept);
            assert_int_equal(bundles, level * TACET_GROUPS * TACET_NEURONS / TACET_FULL_LEVEL);
        }
    }
    tacet_model_free(model);
}

TEST(more_economy_never_takes_more_connections) {
    for (int kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        TacetModel* model = builtin(kind);
        for (int snr_db = -20; snr_db <= 60; snr_db += 3) {
            unsigned last = tacet_share_needed(model, (float)snr_db, 0);
            assert_int_equal(last, TACET_FULL_LEVEL);
            for (int economy = 1; economy <= 100; ++economy) {
                const unsigned share = tacet_share_needed(model, (float)snr_db, (float)economy);
                assert_between(share, TACET_LEAST_SHARE, last);
                last = share;
            }
            assert_int_equal(last, TACET_LEAST_SHARE);
        }
        tacet_model_free(model);
    }
}

TEST(at_the_default_economy_connections_fall_as_the_snr_rises) {
    const float economy = tacet_control_info(TACET_ECONOMY)->initial;
    const int kinds[] = {TACET_MODEL_VOICE, TACET_MODEL_DEEP, TACET_MODEL_FINE};
    for (size_t i = 0; i < COUNT_OF(kinds); ++i) {
        TacetModel* model = builtin(kinds[i]);
        for (int snr_db = -5; snr_db < 40; ++snr_db) {
            assert_at_most(tacet_share_needed(model, (float)snr_db + 1, economy),
                           tacet_share_needed(model, (float)snr_db, economy));
        }
        assert_at_least(tacet_share_needed(model, 0, economy), 0.75 * TACET_FULL_LEVEL);
        assert_at_most(tacet_share_needed(model, 20, economy), 0.5 * TACET_FULL_LEVEL);
        assert_at_most(tacet_share_needed(model, 35, economy), 0.25 * TACET_FULL_LEVEL);
        tacet_model_free(model);
    }
}

/// A table in which each dB of SNR, and each sixteenth of the connections, is worth 1 dB of error.
static TacetModel* model_with_even_table(void) {
    TacetModel* model = builtin(TACET_MODEL_VOICE);
    for (int row = 0; row < TACET_TABLE_ROWS; ++row) {
        TacetErrorRow* errors = &model->errors[row];
        errors->whole = powf(10, -0.1F * (float)(TACET_TABLE_STEP_DB * row));
        for (int share = 1; share <= TACET_FULL_LEVEL; ++share) {
            errors->added[share] =
                errors->whole * (powf(10, 0.1F * (float)(TACET_FULL_LEVEL - share)) - 1);
        }
    }
    return model;
}

TEST(economy_75_holds_the_error_at_its_value_for_0_db) {
    TacetModel* model = model_with_even_table();
    for (unsigned snr_db = 5; snr_db <= 10; snr_db += 5) {
        assert_int_equal(tacet_share_needed(model, (float)snr_db + 0.5F, 75),
                         TACET_FULL_LEVEL - snr_db);
    }
    tacet_model_free(model);
}

TEST(the_controller_prunes_slowly_holds_still_and_regrows_at_once) {
    TacetModel* model = model_with_even_table();
    TacetController controller = {0};
    unsigned last = tacet_controller_update(&controller, model, -5, 75);
    size_t last_change = 0;
    for (size_t hop = 0; hop < 2000; ++hop) {
        const unsigned share =
            tacet_controller_update(&controller, model, 8.5F + 0.4F * sinf((float)hop / 30), 75);
        if (share != last) {
            assert_int_equal(share, last - 1);
            assert_at_least(hop - last_change, 8);
            last_change = hop;
        }
        last = share;
    }
    assert_between(last, 8, 10);
    const unsigned needed = tacet_share_needed(model, -7, 75);
    assert_at_least(needed, TACET_FULL_LEVEL - 1);
    assert_int_equal(tacet_controller_update(&controller, model, -7, 75), needed);
    tacet_model_free(model);
}

TEST(a_long_pause_is_pruned_and_a_slam_gets_every_connection_within_20_ms) {
    float* in = noisy_speech(SECONDS(3), 5);
    float* pause = signal_noise(SECONDS(4), -27, 2);
    float* slam = signal_noise(SECONDS(0.02), -10, 3);
    TacetDenoiser* denoiser = denoiser_at(RATE, 1);
    feed(denoiser, in, SECONDS(3));
    assert_at_least(tacet_denoiser_meter(denoiser, TACET_METER_CONNECTIONS), 60);
    feed(denoiser, pause, SECONDS(4));
    assert_at_most(tacet_denoiser_meter(denoiser, TACET_METER_CONNECTIONS), 50);
    feed(denoiser, slam, SECONDS(0.02));
    assert_at_least(tacet_denoiser_meter(denoiser, TACET_METER_CONNECTIONS), 100);
    tacet_denoiser_free(denoiser);
    free(in);
    free(pause);
    free(slam);
}

TEST(no_budget_wrecks_the_sound) {
    float* speech = signal_real_speech(SECONDS(2));
    float* in = signal_with_noise(speech, SECONDS(2), 5, 1);
    for (int model = 0; model < TACET_MODEL_COUNT; ++model) {
        for (int step = 0; step < 8; ++step) {
            TacetDenoiser* denoiser = denoiser_with(TACET_MODEL, (float)model);
            tacet_denoiser_set_budget(denoiser, 0.11F * (float)step);
            float* out = clean_with(denoiser, in, SECONDS(2));
            assert_at_least(signal_snr_db(speech, out, SECONDS(2)), 11);
            free(out);
        }
    }
    free(speech);
    free(in);
}

TEST(a_budget_overrides_economy_and_can_be_handed_back) {
    float* in = noisy_speech(SECONDS(1), 0);
    TacetDenoiser* denoiser = denoiser_with(TACET_ECONOMY, 0);
    const float shares[][2] = {{0.5F, 50}, {0, 18.75F}, {7, 100}, {0.25F, 25}, {-1, 100}};
    for (size_t i = 0; i < COUNT_OF(shares); ++i) {
        tacet_denoiser_set_budget(denoiser, shares[i][0]);
        feed(denoiser, in, SECONDS(0.1));
        assert_float_equal(tacet_denoiser_meter(denoiser, TACET_METER_CONNECTIONS), shares[i][1],
                           0.01F);
    }
    tacet_denoiser_free(denoiser);
    free(in);
}

// The mixtures' SNR counts the pauses between phrases, and the meter does not, so it reads higher.
TEST(the_snr_meter_is_near_the_truth_and_holds_through_pauses) {
    float* speech = signal_real_speech(SECONDS(8));
    float* silence = signal_new(SECONDS(3));
    for (int snr_db = 0; snr_db <= 30; snr_db += 10) {
        float* in = signal_with_noise(speech, SECONDS(8), snr_db, 1);
        float* pause = signal_noise(SECONDS(5), signal_level_db(speech, SECONDS(8)) - snr_db, 2);
        TacetDenoiser* denoiser = denoiser_at(RATE, 1);
        feed(denoiser, in, SECONDS(8));
        assert_between(tacet_denoiser_meter(denoiser, TACET_METER_SNR), snr_db - 2, snr_db + 4);
        feed(denoiser, pause, SECONDS(5));
        const float paused = tacet_denoiser_meter(denoiser, TACET_METER_SNR);
        assert_between(paused, snr_db - 2, snr_db + 4);
        feed(denoiser, silence, SECONDS(3));
        assert_float_equal(tacet_denoiser_meter(denoiser, TACET_METER_SNR), paused, 0);
        tacet_denoiser_free(denoiser);
        free(in);
        free(pause);
    }
    free(speech);
    free(silence);
}

static void hear(TacetSnr* snr, unsigned hops, float speech_power, float noise_power) {
    for (unsigned hop = 0; hop < hops; ++hop) {
        tacet_snr_update(snr, speech_power > 0 ? 1 : 0, speech_power, noise_power);
    }
}

TEST(a_burst_lowers_the_snr_unless_it_begins_a_word) {
    for (int is_word = 0; is_word <= 1; ++is_word) {
        TacetSnr snr = {0};
        hear(&snr, 200, 0, 1);
        hear(&snr, 400, 1000, 1);
        hear(&snr, 100, 0, 1);
        assert_between(tacet_snr_db(&snr, 0), 29.5, 30.5);
        hear(&snr, 8, 0, 1000);
        assert_at_most(tacet_snr_wary_db(&snr), 5);
        hear(&snr, 200, is_word ? 1000 : 0, 1);
        assert_between(tacet_snr_db(&snr, 0), is_word ? 25 : 16, is_word ? 30 : 20);
    }
}

TEST(connections_regrow_within_200_ms_of_a_rise_in_noise) {
    float* calm = noisy_speech(SECONDS(8), 14);
    float* loud = noisy_speech(SECONDS(8), -1);
    TacetModel* model = model_with_even_table();
    TacetDenoiser* denoiser = NULL;
    assert_int_equal(tacet_denoiser_new(&(TacetSetup){RATE, 1, model}, &denoiser), TACET_OK);
    tacet_denoiser_set(denoiser, TACET_ECONOMY, 75);
    feed(denoiser, calm, SECONDS(7));
    const float pruned = tacet_denoiser_meter(denoiser, TACET_METER_CONNECTIONS);
    assert_at_most(pruned, 32);
    feed(denoiser, loud + SECONDS(7), SECONDS(0.2));
    assert_at_least(tacet_denoiser_meter(denoiser, TACET_METER_CONNECTIONS), 70);
    tacet_denoiser_free(denoiser);
    tacet_model_free(model);
    free(calm);
    free(loud);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_connections_go_first),
        cmocka_unit_test(more_economy_never_takes_more_connections),
        cmocka_unit_test(at_the_default_economy_connections_fall_as_the_snr_rises),
        cmocka_unit_test(a_long_pause_is_pruned_and_a_slam_gets_every_connection_within_20_ms),
        cmocka_unit_test(no_budget_wrecks_the_sound),
        cmocka_unit_test(economy_75_holds_the_error_at_its_value_for_0_db),
        cmocka_unit_test(the_controller_prunes_slowly_holds_still_and_regrows_at_once),
        cmocka_unit_test(a_budget_overrides_economy_and_can_be_handed_back),
        cmocka_unit_test(the_snr_meter_is_near_the_truth_and_holds_through_pauses),
        cmocka_unit_test(a_burst_lowers_the_snr_unless_it_begins_a_word),
        cmocka_unit_test(connections_regrow_within_200_ms_of_a_rise_in_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
