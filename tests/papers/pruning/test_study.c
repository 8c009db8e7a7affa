#include "study.h"

#include "support/unit.h"

#include <stdlib.h>

static const Plan quick = {
    .training_batches = 128, .test_batches = 8, .plain_epochs = 4, .rprop_epochs = 25};

TEST(examples_have_the_snr_and_the_period_asked_for) {
    const Examples examples = examples_draw(64, -3, -3, (TacetRandom){1});
    double tone = 0;
    double noise = 0;
    for (size_t i = 0; i < examples.count * TACET_TILES * TACET_NEURONS; ++i) {
        const Batch* batch = &examples.batches[i % examples.count];
        const size_t lane = i / examples.count % TACET_TILES;
        const size_t sample = i / examples.count / TACET_TILES;
        const float clean = batch->clean.at[sample][lane];
        assert_float_equal(clean, batch->clean.at[sample % 25][lane], 1e-5F);
        tone += pow((double)clean, 2);
        noise += pow((double)(batch->noisy.at[sample][lane] - clean), 2);
    }
    assert_between(10 * log10(tone / noise), -3.1, -2.9);
    tacet_free(examples.batches);
}

// An output's error is exactly quadratic in its own weights, so differences give both derivatives.
TEST(derivatives_match_differences_in_the_last_layer) {
    static Network network;
    static Network gradient;
    static Network curvature;
    const Examples examples = examples_draw(20, 0, 0, (TacetRandom){1});
    network_draw(&network, (TacetRandom){2});
    network_gradient(&network, &examples, &gradient);
    network_curvature(&network, &examples, &curvature);
    const double here = network_error(&network, &examples);
    for (size_t i = 0; i < TACET_NEURONS; i += 7) {
        float* weight = &network.layers[2].weights[i][i / 2];
        *weight += 2;
        const double above = network_error(&network, &examples);
        *weight -= 4;
        const double below = network_error(&network, &examples);
        *weight += 2;
        assert_between((above - below) / 4 - (double)gradient.layers[2].weights[i][i / 2], -1e-6,
                       1e-6);
        assert_between((above + below - 2 * here) / 4 -
                           (double)curvature.layers[2].weights[i][i / 2],
                       -1e-6, 1e-6);
    }
    tacet_free(examples.batches);
}

TEST(the_knee_and_the_saving_follow_the_papers_own_numbers) {
    static Curves curves;
    for (size_t step = 0; step < STEPS; ++step) {
        curves.at[0][step] = step <= 26 ? 1 : 2;
        curves.at[SNRS - 1][step] = step <= 49 ? 0.5 : 2;
    }
    assert_int_equal(curves_knee(&curves) * PRUNING_STEP, 2600);
    assert_between(curves_saving(&curves, 0, 1), 0, 0);
    assert_between(curves_saving(&curves, SNRS - 1, 1), 28, 28.1);
}

TEST(a_better_snr_pays_for_pruning) {
    static Curves curves[METHODS];
    study_run(&quick, (TacetRandom){1}, curves);
    for (Method method = MAGNITUDE; method < METHODS; ++method) {
        const Curves* measured = &curves[method];
        assert_at_most(measured->at[0][0], 0.06);
        for (size_t snr = 1; snr < SNRS; ++snr) {
            assert_true(measured->at[snr][0] < measured->at[snr - 1][0]);
        }
        assert_between(measured->at[0][STEPS - 1], 0.45, 0.6); // The tone's own power.
        assert_at_least(curves_knee(measured) * PRUNING_STEP, 1000);
        assert_at_least(curves_saving(measured, SNRS - 1, 1), 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_have_the_snr_and_the_period_asked_for),
        cmocka_unit_test(derivatives_match_differences_in_the_last_layer),
        cmocka_unit_test(the_knee_and_the_saving_follow_the_papers_own_numbers),
        cmocka_unit_test(a_better_snr_pays_for_pruning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
