#include "rig.h"

#include "guard/faults.h"
#include "support/unit.h"

static TacetCoder coder;

typedef struct {
    int16_t message[TACET_MESSAGE_LENGTH];
    TacetCodeword clean;
    TacetCodeword word;
} Trial;

static Trial new_trial(TacetRandom* random) {
    Trial trial;
    const int spread = TACET_GRID_LIMIT >> tacet_random_below(random, 10);
    for (size_t i = 0; i < TACET_MESSAGE_LENGTH; ++i) {
        trial.message[i] =
            (int16_t)((int)tacet_random_below(random, 2 * (size_t)spread + 1) - spread);
    }
    tacet_codeword_write(&trial.clean, &coder, trial.message);
    trial.word = trial.clean;
    return trial;
}

/// Asserts that the word is either restored exactly or declared lost and left alone.
static TacetRecovery recover(Trial* trial) {
    const TacetCodeword damaged = trial->word;
    int16_t message[TACET_MESSAGE_LENGTH];
    const TacetRecovery recovery = tacet_codeword_recover(&trial->word, &coder, message);
    assert_memory_equal(&trial->word, recovery.lost ? &damaged : &trial->clean, sizeof damaged);
    if (!recovery.lost) {
        assert_memory_equal(message, trial->message, sizeof message);
    }
    return recovery;
}

static size_t count_lost(TacetBurst burst, size_t trials) {
    TacetRandom random = {1};
    TacetFaults faults = tacet_faults_start(burst, (TacetRandom){2});
    size_t lost = 0;
    for (size_t i = 0; i < trials; ++i) {
        Trial trial = new_trial(&random);
        tacet_faults_strike(&faults, &trial.word, sizeof trial.word, sizeof(uint16_t));
        lost += recover(&trial).lost;
    }
    return lost;
}

TEST(the_rows_are_orthonormal_and_have_no_syndrome) {
    const TacetCode* code = &coder.code;
    for (size_t a = 0; a < TACET_MESSAGE_LENGTH; ++a) {
        for (size_t b = 0; b < TACET_MESSAGE_LENGTH; ++b) {
            float overlap = 0;
            float syndrome = 0;
            for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
                overlap += code->rows[a].at[i] * code->rows[b].at[i];
                syndrome += code->rows[a].at[i] * code->parity[2 * b].at[i];
            }
            assert_float_equal(overlap, (float)(a == b), 1e-5F);
            assert_float_equal(syndrome, 0, 1e-5F);
        }
    }
}

TEST(the_largest_messages_neither_overflow_nor_look_erased) {
    for (size_t i = 0; i < 2 * TACET_CODE_LENGTH; ++i) {
        const size_t position = i / 2;
        const bool upward = i % 2;
        Trial trial;
        for (size_t row = 0; row < TACET_MESSAGE_LENGTH; ++row) {
            const bool positive = (coder.code.rows[row].at[position] > 0) == upward;
            trial.message[row] = positive ? TACET_GRID_LIMIT : -TACET_GRID_LIMIT;
        }
        tacet_codeword_write(&trial.clean, &coder, trial.message);
        assert_int_not_equal(trial.clean.values[position], 0);
        assert_int_equal(trial.clean.values[position] > TACET_CODE_OFFSET, upward);
        trial.word = trial.clean;
        trial.word.values[position] = 0;
        assert_int_equal(recover(&trial).restored, 1);
    }
}

TEST(every_single_flip_is_found_and_undone) {
    Trial trial = new_trial(&(TacetRandom){3});
    assert_int_equal(recover(&trial).restored, 0);
    for (size_t bit = 0; bit < 8 * sizeof trial.word; ++bit) {
        ((uint8_t*)&trial.word)[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_false(tacet_codeword_intact(&trial.word));
        assert_in_range(recover(&trial).restored, 1, 2);
    }
}

TEST(erasures_flips_and_both_are_corrected) {
    assert_int_equal(count_lost((TacetBurst){.erase_chance = 0.28F}, 1000), 0);
    assert_int_equal(count_lost((TacetBurst){.flip_chance = 0.007F}, 1000), 0);
    assert_int_equal(count_lost((TacetBurst){0.1F, 0.002F}, 1000), 0);
}

TEST(at_the_limit_a_word_is_right_or_lost_and_never_wrong) {
    assert_in_range(count_lost((TacetBurst){.erase_chance = 0.47F}, 1000), 100, 900);
    assert_in_range(count_lost((TacetBurst){.flip_chance = 0.028F}, 1000), 100, 900);
}

TEST(noise_and_blank_memory_are_lost) {
    assert_int_equal(count_lost((TacetBurst){.flip_chance = 0.5F}, 200), 200);
    assert_int_equal(count_lost((TacetBurst){.erase_chance = 1}, 10), 10);
}

TEST(damage_to_the_code_itself_is_undone) {
    static TacetCode clean;
    clean = coder.code;
    TacetFaults faults = tacet_faults_start((TacetBurst){.flip_chance = 1e-5F}, (TacetRandom){4});
    tacet_faults_strike(&faults, &coder.code, sizeof coder.code, sizeof(float));
    assert_memory_not_equal(&coder.code, &clean, sizeof clean);
    tacet_coder_check(&coder);
    assert_memory_equal(&coder.code, &clean, sizeof clean);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rows_are_orthonormal_and_have_no_syndrome),
        cmocka_unit_test(the_largest_messages_neither_overflow_nor_look_erased),
        cmocka_unit_test(every_single_flip_is_found_and_undone),
        cmocka_unit_test(erasures_flips_and_both_are_corrected),
        cmocka_unit_test(at_the_limit_a_word_is_right_or_lost_and_never_wrong),
        cmocka_unit_test(noise_and_blank_memory_are_lost),
        cmocka_unit_test(damage_to_the_code_itself_is_undone),
    };
    int failed = 0;
    for (TacetCpu cpu = TACET_CPU_BASELINE; cpu <= rig_best_cpu(); ++cpu) {
        tacet_coder_init(&coder, cpu);
        failed += cmocka_run_group_tests_name(cpu_name(cpu), tests, NULL, NULL);
    }
    return failed;
}
