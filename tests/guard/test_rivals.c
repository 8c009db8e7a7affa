#include "rivals.h"

#include "support/unit.h"

enum { VALUES = 100000 };

static double losses(Rival rival, TacetBurst burst) {
    static int16_t values[VALUES];
    TacetRandom random = {1};
    for (size_t i = 0; i < VALUES; ++i) {
        values[i] = (int16_t)(tacet_random_bits(&random) | 1);
    }
    TacetFaults faults = tacet_faults_start(burst, random);
    return (double)rival_losses(rival, values, VALUES, &faults);
}

static void assert_near(double count, double expected) {
    assert_between(count, 0.7 * expected, 1.3 * expected);
}

TEST(rare_flips_are_all_corrected) {
    for (Rival rival = 0; rival < RIVALS; ++rival) {
        assert_int_equal(losses(rival, (TacetBurst){.flip_chance = 1e-5F}), 0);
    }
}

TEST(losses_are_as_theory_gives) {
    const double p = 0.005;
    const TacetBurst flips = {.flip_chance = (float)p};
    assert_near(losses(RIVAL_TRIPLE, flips), VALUES * 16 * 3 * p * p);
    assert_near(losses(RIVAL_TRIPLE, (TacetBurst){.erase_chance = 0.25F}), VALUES / 64.0);
    // A value is lost when one of its bits flips, and so does another in its word.
    assert_near(losses(RIVAL_SECDED_16, flips), VALUES * (16 * 15 / 2.0 + 16 * 6) * p * p);
    assert_near(losses(RIVAL_SECDED_64, flips), VALUES * 16 * p * (1 - pow(1 - p, 63.5)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rare_flips_are_all_corrected),
        cmocka_unit_test(losses_are_as_theory_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
