#include "guard/faults.h"

#include "support/unit.h"

#include <string.h>

enum { VALUES = 1 << 17, PIECE = 37 };

static uint16_t memory[VALUES];

/// Strikes in small pieces, since a burst must not restart at each array that it meets.
static void strike(TacetBurst burst, uint64_t seed) {
    memset(memory, UINT8_MAX, sizeof memory);
    TacetFaults faults = tacet_faults_start(burst, (TacetRandom){seed});
    for (size_t at = 0; at < VALUES; at += PIECE) {
        const size_t count = VALUES - at < PIECE ? VALUES - at : PIECE;
        tacet_faults_strike(&faults, memory + at, count * sizeof *memory, sizeof *memory);
    }
}

static void assert_binomial(size_t hits, double chance) {
    const double margin = 4.5 * sqrt(VALUES * chance * (1 - chance));
    assert_between(hits, VALUES * chance - margin, VALUES * chance + margin);
}

static const float CHANCES[] = {0, 1e-4F, 0.005F, 0.02F, 0.021F, 0.25F, 0.5F, 0.9F, 1};

TEST(whole_values_are_erased_at_the_given_chance) {
    for (size_t c = 0; c < sizeof CHANCES / sizeof *CHANCES; ++c) {
        strike((TacetBurst){.erase_chance = CHANCES[c]}, c);
        size_t erased = 0;
        size_t pairs = 0;
        for (size_t i = 0; i < VALUES; ++i) {
            assert_true(memory[i] == 0 || memory[i] == UINT16_MAX);
            erased += memory[i] == 0;
            pairs += i % 2 && memory[i] == 0 && memory[i - 1] == 0;
        }
        const double chance = (double)CHANCES[c];
        assert_binomial(erased, chance);
        assert_between(pairs, 0.45 * VALUES * chance * chance - 20,
                       0.55 * VALUES * chance * chance + 20);
    }
}

TEST(each_bit_flips_at_the_given_chance) {
    for (size_t c = 0; c < sizeof CHANCES / sizeof *CHANCES; ++c) {
        strike((TacetBurst){.flip_chance = CHANCES[c]}, c);
        for (unsigned bit = 0; bit < 16; ++bit) {
            size_t flipped = 0;
            for (size_t i = 0; i < VALUES; ++i) {
                flipped += !(memory[i] >> bit & 1);
            }
            assert_binomial(flipped, (double)CHANCES[c]);
        }
    }
}

TEST(the_seed_decides_the_damage) {
    static uint16_t first[VALUES];
    const TacetBurst burst = {0.1F, 0.001F};
    strike(burst, 1);
    memcpy(first, memory, sizeof first);
    strike(burst, 1);
    assert_memory_equal(memory, first, sizeof first);
    strike(burst, 2);
    assert_memory_not_equal(memory, first, sizeof first);
}

TEST(a_vanishing_chance_harms_nothing) {
    strike((TacetBurst){1e-44F, 1e-30F}, 1);
    assert_null(memchr(memory, 0, sizeof memory));
}

TEST(bursts_add_up_and_bad_chances_are_bounded) {
    TacetBurst burst = {0};
    tacet_burst_add(&burst, TACET_FAULT_ERASE, NAN);
    tacet_burst_add(&burst, TACET_FAULT_FLIP, -1);
    assert_false(tacet_burst_harms(burst));
    for (int i = 0; i < 2; ++i) {
        tacet_burst_add(&burst, TACET_FAULT_ERASE, 0.5F);
        tacet_burst_add(&burst, TACET_FAULT_FLIP, 0.25F);
    }
    assert_float_equal(burst.erase_chance, 0.75F, 0);
    assert_float_equal(burst.flip_chance, 0.375F, 0);
    tacet_burst_add(&burst, TACET_FAULT_ERASE, INFINITY);
    assert_float_equal(burst.erase_chance, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_values_are_erased_at_the_given_chance),
        cmocka_unit_test(each_bit_flips_at_the_given_chance),
        cmocka_unit_test(the_seed_decides_the_damage),
        cmocka_unit_test(a_vanishing_chance_harms_nothing),
        cmocka_unit_test(bursts_add_up_and_bad_chances_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
