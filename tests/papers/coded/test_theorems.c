#include "hulls.h"

#include "support/unit.h"

#include <stdlib.h>

enum { MOST_THRESHOLD_FUNCTIONS = 1882 };

typedef Vector (*Encoder)(const Vector* input);

/// Whether the output stays `wanted` under every choice of up to so many sign flips and erasures
/// among the entries from `first` on. A fault in a weight acts as the same fault in its input.
static bool survives(const Neuron* neuron, Vector input, int wanted, size_t first, unsigned flips,
                     unsigned erasures) {
    bool right = neuron_fire(neuron, &input) == wanted;
    for (size_t i = first; right && i < input.count; ++i) {
        const double entry = input.at[i];
        input.at[i] = -entry;
        right = !flips || survives(neuron, input, wanted, i + 1, flips - 1, erasures);
        input.at[i] = 0;
        right &= !erasures || survives(neuron, input, wanted, i + 1, flips, erasures - 1);
        input.at[i] = entry;
    }
    return right;
}

static bool corrects(const Neuron* coded, Encoder encode, size_t sides, TruthTable table,
                     unsigned flips, unsigned erasures) {
    bool right = true;
    for (unsigned index = 0; index < 1U << sides; ++index) {
        const Vector input = corner(sides, index);
        right &= survives(coded, encode(&input), table >> index & 1 ? 1 : -1, 0, flips, erasures);
    }
    return right;
}

static double minimum_distance(const Neuron* coded, Encoder encode, size_t sides) {
    double least = HUGE_VAL;
    for (unsigned index = 0; index < 1U << sides; ++index) {
        const Vector input = corner(sides, index);
        const Vector word = encode(&input);
        least = fmin(least, neuron_distance(coded, &word));
    }
    return least;
}

static TruthTable always(size_t sides) {
    return (1U << (1U << sides)) - 1;
}

/// Lists one neuron for each function that a neuron can compute on the cube, the constants aside.
static size_t list_neurons(size_t sides, Neuron* neurons) {
    bool seen[1U << MOST_POINTS] = {true};
    seen[always(sides)] = true;
    size_t count = 0;
    for (unsigned digits = 0; digits < (unsigned)pow(7, (double)sides); ++digits) {
        Neuron neuron = {{sides}};
        for (size_t i = 0, rest = digits; i < sides; ++i, rest /= 7) {
            neuron.weights.at[i] = (double)(rest % 7) - 3;
        }
        for (int whole = -9; whole < 9; ++whole) {
            neuron.threshold = whole + 0.5;
            const TruthTable table = neuron_table(&neuron);
            if (!seen[table]) {
                seen[table] = true;
                neurons[count++] = neuron;
            }
        }
    }
    // The known numbers of threshold functions show that none was missed.
    assert_int_equal(count + 2, ((size_t[]){2, 4, 14, 104, MOST_THRESHOLD_FUNCTIONS})[sides]);
    return count;
}

static Neuron neurons[MOST_THRESHOLD_FUNCTIONS];

TEST(theorem_1_holds_for_sign_flips_and_erasures_in_binary_words) {
    // Every word, and every neuron with weights from 0 to 2; a weight's sign can go to its input.
    size_t cases = 0;
    for (unsigned digits = 1; digits < 243; ++digits) {
        Neuron neuron = {{5}};
        for (size_t i = 0, rest = digits; i < 5; ++i, rest /= 3) {
            neuron.weights.at[i] = (double)(rest % 3);
        }
        for (unsigned index = 0; index < 32 * 8; ++index) {
            const Vector word = corner(5, index % 32);
            neuron.threshold = (double)(index >> 5) - 4;
            const double distance = neuron_distance(&neuron, &word);
            for (unsigned flips = 0; 2 * flips < distance; ++flips, ++cases) {
                const unsigned erasures = (unsigned)ceil(distance) - 1 - 2 * flips;
                assert_true(
                    survives(&neuron, word, neuron_fire(&neuron, &word), 0, flips, erasures));
            }
        }
    }
    assert_at_least(cases, 50000);
}

TEST(theorem_1_fails_for_real_words) {
    const Neuron neuron = {{1, {1}}, 0};
    const Vector word = {1, {-10}};
    assert_between(neuron_distance(&neuron, &word), 10, 10);
    assert_false(survives(&neuron, word, -1, 0, 0, 1));
}

TEST(theorem_1_fails_for_errors_of_any_size) {
    const Vector word = {3, {1, 1, 1}};
    assert_between(neuron_distance(&(Neuron){word, 0}, &word), 3, 3);
    assert_int_equal(neuron_fire(&(Neuron){{3, {1, 1, -3}}, 0}, &word), -1);
}

TEST(theorem_1_fails_with_s_and_t_as_the_section_first_defines_them) {
    const Neuron neuron = {{2, {1, 1}}, 0};
    const Vector word = {2, {-1, -1}};
    assert_between(neuron_distance(&neuron, &word), 2, 2);
    assert_false(survives(&neuron, word, -1, 0, 1, 0));
}

static void check_parity(const Neuron* plain) {
    const size_t sides = plain->weights.count;
    const Neuron coded = parity_neuron(plain);
    for (unsigned index = 0; index < 1U << sides; ++index) {
        const Vector input = corner(sides, index);
        assert_true(survives(&coded, parity_encode(&input), neuron_fire(plain, &input), 0, 0, 1));
    }
    assert_between(minimum_distance(&coded, parity_encode, sides), 2, 2);
}

TEST(theorem_2_holds_for_every_binary_neuron) {
    for (size_t sides = 1; sides <= 6; ++sides) {
        for (unsigned weights = 0; weights < 1U << sides; ++weights) {
            // On each possible sum, between each two, and beyond both ends.
            for (int threshold = -(int)sides - 1; threshold <= (int)sides + 1; ++threshold) {
                check_parity(&(Neuron){corner(sides, weights), threshold});
            }
        }
    }
}

TEST(the_parity_neuron_stops_at_one_erasure) {
    const Neuron plain = {{3, {1, 1, 1}}, 1};
    const Neuron coded = parity_neuron(&plain);
    assert_true(corrects(&coded, parity_encode, 3, neuron_table(&plain), 0, 1));
    assert_false(corrects(&coded, parity_encode, 3, neuron_table(&plain), 0, 2));
}

/// Straight from the definition, with none of the module's code.
static double largest_coefficient(size_t sides, TruthTable table) {
    int largest = 0;
    for (unsigned subset = 1; subset < 1U << sides; ++subset) {
        int sum = 0;
        for (unsigned index = 0; index < 1U << sides; ++index) {
            sum += (table >> index & 1) == (unsigned)__builtin_parity(index & subset) ? 1 : -1;
        }
        largest = abs(sum) > largest ? abs(sum) : largest;
    }
    return ldexp(largest, -(int)sides);
}

TEST(theorem_3_holds_for_every_neuron_and_gives_what_theorem_1_promises) {
    for (size_t sides = 1; sides <= MOST_CUBE_SIDES; ++sides) {
        for (size_t count = list_neurons(sides, neurons); count-- > 0;) {
            const TruthTable table = neuron_table(&neurons[count]);
            const Neuron coded = fourier_neuron(sides, table);
            const double distance = minimum_distance(&coded, fourier_encode, sides);
            assert_between(distance * largest_coefficient(sides, table), 1 - 1e-12, 1 + 1e-12);
            const unsigned spare = (unsigned)ceil(distance) - 1;
            assert_true(corrects(&coded, fourier_encode, sides, table, 0, spare));
            assert_true(corrects(&coded, fourier_encode, sides, table, spare / 2, spare % 2));
        }
    }
}

TEST(theorem_3_needs_the_constant_term_safe) {
    const TruthTable all_of_three = 1;
    Neuron coded = fourier_neuron(3, all_of_three);
    assert_between(minimum_distance(&coded, fourier_encode, 3), 4, 4);
    coded.threshold = 0;
    assert_false(corrects(&coded, fourier_encode, 3, all_of_three, 0, 1));
}

TEST(theorem_3_gives_nothing_to_a_neuron_that_follows_one_input) {
    const TruthTable table = neuron_table(&(Neuron){{3, {1, 0, 0}}, 0});
    const Neuron coded = fourier_neuron(3, table);
    assert_between(minimum_distance(&coded, fourier_encode, 3), 1, 1);
    assert_false(corrects(&coded, fourier_encode, 3, table, 0, 1));
}

TEST(hull_distances_match_geometry) {
    const Vector points[] = {{2, {1, 1}}, {2, {-1, 1}}, {2, {1, -1}}, {2, {-1, -1}}};
    assert_between(hull_distance(points, 4, 0x3), 2, 2 + 1e-5);
    assert_between(hull_distance(points, 4, 0x1), M_SQRT2 - 1e-9, M_SQRT2 + 1e-5);
    assert_between(hull_distance(points, 4, 0x9), 0, 1e-5);
}

/// Returns how many times farther apart the frame puts the two hulls.
static double stretch(const Frame* frame, const Neuron* plain, const Vector* points, size_t count) {
    const Neuron coded = frame_neuron(frame, plain);
    Vector words[MOST_POINTS];
    TruthTable positive = 0;
    for (size_t i = 0; i < count; ++i) {
        words[i] = frame_encode(frame, &points[i]);
        assert_int_equal(neuron_fire(&coded, &words[i]), neuron_fire(plain, &points[i]));
        positive |= (TruthTable)(neuron_fire(plain, &points[i]) > 0) << i;
    }
    return hull_distance(words, count, positive) / hull_distance(points, count, positive);
}

static void check_frames(const Neuron* plain, const Vector* points, size_t count,
                         TacetRandom* random) {
    const size_t sides = plain->weights.count;
    Vector loose = {sides};
    double least = HUGE_VAL;
    for (size_t i = 0; i < sides; ++i) {
        loose.at[i] = (double)tacet_random_between(random, 0.5F, 2);
        least = fmin(least, loose.at[i]);
    }
    Frame frame = frame_draw(&loose, sides + 1 + tacet_random_below(random, 4), random);
    assert_at_least(stretch(&frame, plain, points, count), least - 1e-3);
    // The paper's G is a tight frame, which meets the bound exactly.
    frame.singular_values = (Vector){sides, {M_SQRT2, M_SQRT2, M_SQRT2, M_SQRT2}};
    assert_between(stretch(&frame, plain, points, count), M_SQRT2 - 1e-3, M_SQRT2 + 1e-3);
}

TEST(theorem_4_holds_for_every_neuron_on_the_cube_and_on_real_points) {
    TacetRandom random = {1};
    for (size_t sides = 1; sides <= MOST_CUBE_SIDES; ++sides) {
        for (size_t count = list_neurons(sides, neurons); count-- > 0;) {
            Vector points[MOST_POINTS];
            for (unsigned index = 0; index < 1U << sides; ++index) {
                points[index] = corner(sides, index);
            }
            check_frames(&neurons[count], points, 1U << sides, &random);
            if (count % 16) {
                continue; // Off the cube, the nearest points take far longer to find.
            }
            for (size_t i = 0; i < sides << sides; ++i) {
                // Too little to cross the threshold, which lies at least 0.5 from every sum.
                points[i / sides].at[i % sides] +=
                    (double)tacet_random_between(&random, -0.03F, 0.03F);
            }
            check_frames(&neurons[count], points, 1U << sides, &random);
        }
    }
}

TEST(theorem_4_needs_columns_that_span_the_inputs) {
    const Frame first_entry_only = {{1, {1}}, {{2, {1, 0}}}, {{1, {1}}}};
    const Vector points[] = {{2, {0, 1}}, {2, {0, -1}}};
    const Vector words[] = {frame_encode(&first_entry_only, &points[0]),
                            frame_encode(&first_entry_only, &points[1])};
    assert_between(hull_distance(points, 2, 1), 2, 2);
    assert_between(hull_distance(words, 2, 1), 0, 0);
}

TEST(theorem_4_does_not_imply_that_a_fault_is_survived) {
    const Frame times_ten = {{1, {10}}, {{1, {1}}}, {{1, {1}}}};
    const Neuron plain = {{1, {1}}, 0};
    const Vector points[] = {{1, {1}}, {1, {-1}}};
    assert_between(stretch(&times_ten, &plain, points, 2), 10, 10);
    const Neuron coded = frame_neuron(&times_ten, &plain);
    assert_false(survives(&coded, frame_encode(&times_ten, &points[1]), -1, 0, 0, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(theorem_1_holds_for_sign_flips_and_erasures_in_binary_words),
        cmocka_unit_test(theorem_1_fails_for_real_words),
        cmocka_unit_test(theorem_1_fails_for_errors_of_any_size),
        cmocka_unit_test(theorem_1_fails_with_s_and_t_as_the_section_first_defines_them),
        cmocka_unit_test(theorem_2_holds_for_every_binary_neuron),
        cmocka_unit_test(the_parity_neuron_stops_at_one_erasure),
        cmocka_unit_test(theorem_3_holds_for_every_neuron_and_gives_what_theorem_1_promises),
        cmocka_unit_test(theorem_3_needs_the_constant_term_safe),
        cmocka_unit_test(theorem_3_gives_nothing_to_a_neuron_that_follows_one_input),
        cmocka_unit_test(hull_distances_match_geometry),
        cmocka_unit_test(theorem_4_holds_for_every_neuron_on_the_cube_and_on_real_points),
        cmocka_unit_test(theorem_4_needs_columns_that_span_the_inputs),
        cmocka_unit_test(theorem_4_does_not_imply_that_a_fault_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
