#include "rig.h"

#include "guard/simulator.h"
#include "support/unit.h"

enum { SECOND = 200, MOST_RECOVERY_HOPS = SECOND / 5 };

static const float PROMISED[] = {[TACET_FAULT_ERASE] = 0.25F, [TACET_FAULT_FLIP] = 0.005F};

static float repaired(const Rig* rig) {
    return tacet_guard_meter(rig->guard, TACET_METER_REPAIRED);
}

static float unrepaired(const Rig* rig) {
    return tacet_guard_meter(rig->guard, TACET_METER_UNREPAIRED);
}

static bool same_sums(const Rig* left, const Rig* right) {
    const size_t layers = left->request.effort.networks * TACET_LAYERS;
    return memcmp((const void*)left->sums, (const void*)right->sums, layers * sizeof *left->sums) ==
           0;
}

static void assert_runs(Rig* rig, size_t hops) {
    for (size_t hop = 0; hop < hops; ++hop) {
        assert_int_equal(rig_hop(rig), TACET_WEIGHTS_READY);
    }
}

static Rig* started(TacetGuardMode mode, size_t model) {
    Rig* rig = rig_new((TacetSetup){0});
    rig->request.mode = mode;
    rig_choose(rig, model);
    assert_int_equal(rig_settle(rig), 0);
    return rig;
}

static size_t suffer(Rig* rig, TacetFaultKind kind, float chance) {
    tacet_guard_inject(rig->guard, kind, chance);
    return rig_settle(rig);
}

TEST(sound_weights_raise_no_alarm) {
    Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_VOICE);
    for (unsigned hop = 0; hop < 3 * SECOND; ++hop) {
        rig->request.effort.level = hop % TACET_FULL_LEVEL + 1;
        assert_runs(rig, 1);
        for (TacetSlot slot = 0; slot < TACET_SLOTS; ++slot) {
            assert_false(tacet_guard_chain(rig->guard, slot)->is_damaged);
        }
    }
    assert_true(repaired(rig) == 0 && unrepaired(rig) == 0);
    rig_free(rig);
}

TEST(a_hundred_bursts_of_each_kind_are_undone_without_the_model) {
    Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_VOICE);
    memset(rig->models[0]->networks, 0, sizeof *rig->models[0]->networks);
    for (unsigned burst = 0; burst < 200; ++burst) {
        assert_in_range(suffer(rig, burst % 2, PROMISED[burst % 2]), 1, MOST_RECOVERY_HOPS);
        assert_true(rig_pristine(rig));
    }
    assert_true(unrepaired(rig) == 0);
    rig_free(rig);
}

TEST(long_chains_recover_in_slices_within_200_ms) {
    for (TacetCpu cpu = TACET_CPU_BASELINE; cpu <= rig_best_cpu(); ++cpu) {
        Rig* rig = rig_new((TacetSetup){.cpu = cpu, .seed = cpu});
        for (size_t i = 0; i < 4; ++i) {
            rig_choose(rig, i < 2 ? TACET_MODEL_DEEP : TACET_MODEL_FINE);
            rig_settle(rig);
            assert_in_range(suffer(rig, i % 2, PROMISED[i % 2]), 10, MOST_RECOVERY_HOPS);
            assert_true(rig_pristine(rig));
        }
        rig_free(rig);
    }
}

TEST(a_model_runs_at_once_and_damage_before_it_is_encoded_is_undone) {
    for (int offline = 0; offline < 2; ++offline) {
        Rig* rig = rig_new((TacetSetup){.offline = offline});
        rig_choose(rig, TACET_MODEL_FINE);
        assert_runs(rig, 5);
        assert_in_range(tacet_guard_chain(rig->guard, TACET_MAIN_SLOT)->unencoded, 40, 47);
        rig_stores(rig, TACET_MAIN_SLOT)[1].working.layer.biases[0][0] += 1;
        rig_stores(rig, TACET_MAIN_SLOT)[40].working.layer.biases[0][0] += 1;
        assert_in_range(rig_settle(rig), !offline, offline ? 0 : MOST_RECOVERY_HOPS);
        assert_true(rig_pristine(rig) && unrepaired(rig) == 0);
        rig_free(rig);
    }
}

TEST(the_meter_counts_what_was_restored) {
    Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_VOICE);
    TacetStore* store = &rig_stores(rig, TACET_MAIN_SLOT)[2];
    store->working.layer.biases[5][5] += 1;
    store->working.layer.ranking.inputs[3][7] ^= 1;
    assert_true(rig_settle(rig) > 0);
    assert_true(rig_pristine(rig));
    assert_int_equal(repaired(rig), 2);
    rig_free(rig);
}

TEST(damage_that_is_not_in_use_is_repaired_while_the_network_runs) {
    enum { ROUND = 8 * TACET_LAYERS * TACET_LAYER_PIECES + MOST_RECOVERY_HOPS };
    Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_DEEP);
    TacetStore* stores = rig_stores(rig, TACET_MAIN_SLOT);
    rig->request.effort = (TacetEffort){1, 1};
    stores[2].words[TACET_LAYER_WORDS - 1].values[0] ^= 1;
    assert_runs(rig, ROUND);
    assert_true(rig_pristine(rig));
    stores[8 * TACET_LAYERS - 1].working.layer.weights[4][20][0][0] += 1;
    assert_runs(rig, ROUND);
    assert_true(rig_pristine(rig));
    rig_free(rig);
}

TEST(a_side_slot_that_is_not_in_use_is_repaired_too) {
    for (TacetSlot slot = TACET_MUSIC_SLOT; slot < TACET_SLOTS; ++slot) {
        Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_VOICE);
        rig_stores(rig, slot)[2].words[3].values[0] = 0;
        assert_false(rig_pristine(rig));
        assert_runs(rig, 10 * SECOND);
        assert_true(rig_pristine(rig));
        rig_free(rig);
    }
}

static void strike_slot(Rig* rig, TacetSlot slot, TacetFaultKind kind, float chance) {
    TacetBurst burst = {0};
    tacet_burst_add(&burst, kind, chance);
    TacetFaults faults = tacet_faults_start(burst, (TacetRandom){slot});
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        tacet_simulator_strike_store(&rig_stores(rig, slot)[layer], TACET_GUARD_REPAIR, &faults);
    }
}

TEST(struck_side_slots_are_refused_and_repaired_while_the_main_one_runs) {
    for (TacetFaultKind kind = TACET_FAULT_ERASE; kind <= TACET_FAULT_FLIP; ++kind) {
        Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_VOICE);
        for (TacetSlot slot = TACET_MUSIC_SLOT; slot < TACET_SLOTS; ++slot) {
            strike_slot(rig, slot, kind, PROMISED[kind]);
            assert_int_equal(rig_run(rig, slot), TACET_WEIGHTS_BUSY);
        }
        assert_runs(rig, MOST_RECOVERY_HOPS);
        assert_true(rig_pristine(rig));
        for (TacetSlot slot = TACET_MUSIC_SLOT; slot < TACET_SLOTS; ++slot) {
            assert_int_equal(rig_run(rig, slot), TACET_WEIGHTS_READY);
        }
        rig_free(rig);
    }
}

TEST(a_side_slot_past_repair_is_reported_and_leaves_the_main_one_running) {
    Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_VOICE);
    strike_slot(rig, TACET_MUSIC_SLOT, TACET_FAULT_ERASE, 1);
    assert_int_equal(rig_run(rig, TACET_MUSIC_SLOT), TACET_WEIGHTS_BUSY);
    assert_runs(rig, MOST_RECOVERY_HOPS);
    assert_int_equal(rig_run(rig, TACET_MUSIC_SLOT), TACET_WEIGHTS_BROKEN);
    assert_at_least(unrepaired(rig), TACET_CONNECTIONS);
    rig->request.starting = true;
    assert_int_equal(rig_settle(rig), 0);
    assert_true(rig_pristine(rig) && unrepaired(rig) == 0);
    rig_free(rig);
}

/// Changes model and effort at random under bursts of every size, and holds each hop that runs to
/// a twin that has no faults. Returns how many did not run.
static size_t wander(bool offline, size_t hops_between_bursts) {
    Rig* rig = rig_new((TacetSetup){.offline = offline});
    Rig* twin = rig_new((TacetSetup){.offline = true});
    TacetRandom random = {1};
    size_t missed = 0;
    for (size_t hop = 0; hop < 3 * SECOND; ++hop) {
        if (tacet_random_chance(&random, 0.05F)) {
            rig_choose(rig, tacet_random_below(&random, TACET_MODEL_COUNT));
            rig_choose(twin, rig->chosen);
        }
        const unsigned full = tacet_model_full_budget(rig->request.model);
        rig->request.effort = tacet_budget_effort(1 + (unsigned)tacet_random_below(&random, full));
        if (hop % hops_between_bursts == 0) {
            const TacetFaultKind kind = (TacetFaultKind)tacet_random_below(&random, 2);
            const float share = exp2f(tacet_random_between(&random, -14, -2));
            tacet_guard_inject(rig->guard, kind, share * PROMISED[kind]);
        }
        twin->request.effort = rig->request.effort;
        assert_runs(twin, 1);
        const TacetWeightsState weights = rig_hop(rig);
        assert_int_not_equal(weights, TACET_WEIGHTS_BROKEN);
        assert_true(weights == TACET_WEIGHTS_BUSY || same_sums(rig, twin));
        missed += weights == TACET_WEIGHTS_BUSY;
    }
    rig_free(rig);
    rig_free(twin);
    return missed;
}

TEST(damaged_sums_are_never_let_through_even_when_bursts_overlap_repairs) {
    assert_in_range(wander(false, 7), 1, 3 * SECOND - 50);
}

TEST(offline_no_hop_is_missed) {
    assert_int_equal(wander(true, 11), 0);
}

TEST(damage_past_repair_is_reported_until_the_faults_end) {
    for (TacetFaultKind kind = TACET_FAULT_ERASE; kind <= TACET_FAULT_FLIP; ++kind) {
        Rig* rig = rig_new((TacetSetup){.offline = kind == TACET_FAULT_FLIP});
        rig->request.fault_kind = kind;
        rig->request.fault_rate = 0.5F;
        rig_settle(rig);
        for (size_t hop = 0; hop < 2 * SECOND; ++hop) {
            assert_int_equal(rig_hop(rig), TACET_WEIGHTS_BROKEN);
        }
        assert_at_least(unrepaired(rig), TACET_CONNECTIONS / 2.0);
        rig->request.fault_rate = 0;
        assert_int_equal(rig_settle(rig), 0);
        assert_true(rig_pristine(rig) && unrepaired(rig) == 0);
        rig_free(rig);
    }
}

TEST(a_broken_model_leaves_the_others_usable) {
    Rig* rig = started(TACET_GUARD_REPAIR, TACET_MODEL_VOICE);
    suffer(rig, TACET_FAULT_ERASE, 1);
    assert_int_equal(rig_hop(rig), TACET_WEIGHTS_BROKEN);
    assert_int_equal(unrepaired(rig), TACET_LAYERS * TACET_LAYER_WORDS * TACET_MESSAGE_LENGTH);
    assert_int_equal(repaired(rig), 0);
    assert_int_equal(rig_run(rig, TACET_MUSIC_SLOT), TACET_WEIGHTS_READY);
    rig_choose(rig, TACET_MODEL_MUSIC);
    assert_runs(rig, 10);
    rig_free(rig);
}

TEST(one_burst_comes_each_second_and_does_not_pile_up) {
    Rig* rig = started(TACET_GUARD_OFF, TACET_MODEL_VOICE);
    const TacetRanking* clean = &rig->originals[0]->working.layer.ranking;
    static TacetRanking before;
    rig->request.fault_rate = 0.5F;
    for (size_t hop = 0; hop <= 4 * SECOND; ++hop) {
        const TacetRanking* ranking = &rig_stores(rig, TACET_MAIN_SLOT)->working.layer.ranking;
        before = *ranking;
        assert_runs(rig, 1);
        assert_int_equal(memcmp(before.inputs, ranking->inputs, sizeof before.inputs) != 0,
                         hop % SECOND == 0);
        size_t intact = 0;
        for (size_t rank = 0; rank < TACET_NEURONS; ++rank) {
            intact += ranking->inputs[0][rank] == clean->inputs[0][rank];
        }
        assert_in_range(intact, 15, 45);
    }
    rig_free(rig);
}

TEST(coded_damage_outlasts_a_change_of_level_but_not_the_next_burst) {
    Rig* rig = started(TACET_GUARD_CODED, TACET_MODEL_VOICE);
    Rig* twin = started(TACET_GUARD_CODED, TACET_MODEL_VOICE);
    suffer(rig, TACET_FAULT_ERASE, 0.1F);
    assert_false(same_sums(rig, twin));
    suffer(twin, TACET_FAULT_ERASE, 0.1F);
    rig->request.effort.level = 3;
    assert_runs(rig, 1);
    assert_false(same_sums(rig, twin));
    rig->request.effort.level = TACET_FULL_LEVEL;
    assert_runs(rig, 1);
    assert_true(same_sums(rig, twin));

    suffer(rig, TACET_FAULT_ERASE, 1e-20F);
    twin->request.starting = true;
    assert_runs(twin, 1);
    assert_true(same_sums(rig, twin));
    rig_free(rig);
    rig_free(twin);
}

TEST(changing_the_setting_reloads_in_slices) {
    for (TacetGuardMode from = TACET_GUARD_OFF; from <= TACET_GUARD_REPAIR; ++from) {
        for (unsigned step = 1; step <= 2; ++step) {
            Rig* rig = started(from, TACET_MODEL_DEEP);
            Rig* twin = started((from + step) % 3, TACET_MODEL_DEEP);
            tacet_guard_inject(rig->guard, TACET_FAULT_FLIP, 0.5F);
            rig_hop(rig);
            rig_hop(rig);
            rig->request.mode = twin->request.mode;
            for (unsigned network = 1; network < rig->request.effort.networks; ++network) {
                assert_int_equal(rig_hop(rig), TACET_WEIGHTS_BUSY);
            }
            assert_runs(rig, 1);
            assert_true(same_sums(rig, twin) && unrepaired(rig) == 0);
            rig_free(rig);
            rig_free(twin);
        }
    }
}

TEST(a_restart_repeats_the_faults_and_another_seed_does_not) {
    Rig* rigs[] = {rig_new((TacetSetup){0}), rig_new((TacetSetup){0}),
                   rig_new((TacetSetup){.seed = 1})};
    suffer(rigs[0], TACET_FAULT_FLIP, 0.001F);
    for (size_t i = 0; i < 3; ++i) {
        rigs[i]->request.mode = TACET_GUARD_OFF;
        rigs[i]->request.fault_rate = 0.1F;
        rigs[i]->request.starting = true;
        assert_runs(rigs[i], 1);
    }
    assert_true(same_sums(rigs[0], rigs[1]) && repaired(rigs[0]) == 0);
    assert_false(same_sums(rigs[1], rigs[2]));
    for (size_t i = 0; i < 3; ++i) {
        rig_free(rigs[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_weights_raise_no_alarm),
        cmocka_unit_test(a_hundred_bursts_of_each_kind_are_undone_without_the_model),
        cmocka_unit_test(long_chains_recover_in_slices_within_200_ms),
        cmocka_unit_test(a_model_runs_at_once_and_damage_before_it_is_encoded_is_undone),
        cmocka_unit_test(the_meter_counts_what_was_restored),
        cmocka_unit_test(damage_that_is_not_in_use_is_repaired_while_the_network_runs),
        cmocka_unit_test(a_side_slot_that_is_not_in_use_is_repaired_too),
        cmocka_unit_test(struck_side_slots_are_refused_and_repaired_while_the_main_one_runs),
        cmocka_unit_test(a_side_slot_past_repair_is_reported_and_leaves_the_main_one_running),
        cmocka_unit_test(damaged_sums_are_never_let_through_even_when_bursts_overlap_repairs),
        cmocka_unit_test(offline_no_hop_is_missed),
        cmocka_unit_test(damage_past_repair_is_reported_until_the_faults_end),
        cmocka_unit_test(a_broken_model_leaves_the_others_usable),
        cmocka_unit_test(one_burst_comes_each_second_and_does_not_pile_up),
        cmocka_unit_test(coded_damage_outlasts_a_change_of_level_but_not_the_next_burst),
        cmocka_unit_test(changing_the_setting_reloads_in_slices),
        cmocka_unit_test(a_restart_repeats_the_faults_and_another_seed_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
