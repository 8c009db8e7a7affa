#include "erasures.h"

#include "support/unit.h"

static Accuracy accuracy(Layout layout, size_t outputs, float chance) {
    return experiment_run(&(Experiment){layout, outputs, chance, .patterns = 100, .networks = 3});
}

TEST(without_erasures_every_layout_is_right) {
    for (Layout layout = UNCODED; layout < LAYOUTS; ++layout) {
        assert_at_least(accuracy(layout, MOST_OUTPUTS, 0).worst, 0.995);
    }
}

TEST(with_every_edge_erased_only_luck_is_left) {
    assert_between(accuracy(CODED, 1, 1).average, 0.4, 0.6);
}

TEST(coding_helps_only_while_g_is_safe) {
    const Accuracy uncoded = accuracy(UNCODED, 10, 0.1F);
    const Accuracy coded = accuracy(CODED, 10, 0.1F);
    assert_between(coded.average - uncoded.average, 0.03, 0.15);
    assert_at_least(coded.worst - uncoded.worst, 0.05);
    assert_at_most(accuracy(CODED_AND_CODE, 10, 0.1F).average, uncoded.average - 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_erasures_every_layout_is_right),
        cmocka_unit_test(with_every_edge_erased_only_luck_is_left),
        cmocka_unit_test(coding_helps_only_while_g_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
