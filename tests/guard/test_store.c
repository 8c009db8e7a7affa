#include "rig.h"

#include "guard/simulator.h"
#include "support/unit.h"

static TacetCoder coder;
static TacetStore store;
static Rig* rig;

static void load(TacetGuardMode mode, unsigned level) {
    const TacetModel* model = rig->models[0];
    memset(&store, 0, sizeof store);
    const TacetSource source = {model->networks->layers, model->networks->rankings};
    tacet_store_load(&store, &coder, mode, source, level);
    if (mode == TACET_GUARD_REPAIR) {
        tacet_store_encode(&store, &coder, source);
    }
}

static void flip(size_t bit) {
    ((uint8_t*)&store)[bit / 8] ^= (uint8_t)(1U << bit % 8);
}

static double plain_sum(unsigned level, size_t neuron, size_t tile) {
    const TacetStoredLayer* stored = &rig->models[0]->networks[0].layers[0];
    const TacetRanking* ranking = &rig->models[0]->networks[0].rankings[0];
    const size_t group = neuron / TACET_GROUP_SIZE;
    double sum = stored->biases[tile][neuron];
    for (size_t rank = 0; rank < ranking->kept[level][group]; ++rank) {
        const size_t input = ranking->inputs[group][rank];
        sum += stored->weights[neuron][input] * (double)rig->inputs.at[input][tile];
    }
    return sum * (double)TACET_GRID_STEP;
}

TEST(every_setting_gives_the_plain_sums_at_every_level) {
    for (TacetGuardMode mode = TACET_GUARD_OFF; mode <= TACET_GUARD_REPAIR; ++mode) {
        for (unsigned level = 0; level <= TACET_FULL_LEVEL; ++level) {
            load(mode, level);
            tacet_store_run(&store, &coder, mode, level, &rig->inputs, rig->sums);
            for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
                for (size_t tile = 0; tile < TACET_TILES; ++tile) {
                    const double sum = (double)rig->sums->at[neuron][tile];
                    assert_between(sum - plain_sum(level, neuron, tile), -1e-4, 1e-4);
                }
            }
        }
    }
}

TEST(a_flip_anywhere_in_the_working_copy_breaks_the_checksum) {
    load(TACET_GUARD_REPAIR, 0);
    assert_true(tacet_store_verify(&store, &coder));
    // A stride prime to 64 reaches every word and every place in a word.
    for (size_t bit = 0; bit < 8 * sizeof store.working; bit += 13) {
        flip(bit);
        assert_false(tacet_store_verify(&store, &coder));
        flip(bit);
    }
}

TEST(two_flips_in_one_column_break_the_checksum_or_at_worst_the_hash) {
    load(TACET_GUARD_REPAIR, 0);
    const size_t block_bits = 8 * TACET_CHECKSUM_BLOCK;
    for (size_t bit = 0; bit < block_bits; ++bit) {
        flip(bit);
        flip(bit + 21 * block_bits);
        const bool overflows = bit % 64 >= 62;
        assert_true(overflows || !tacet_store_verify(&store, &coder));
        assert_false(tacet_store_piece_intact(&store, TACET_LAYER_WORDS));
        flip(bit);
        flip(bit + 21 * block_bits);
    }
}

TEST(blank_memory_fails_the_checksum) {
    memset(&store, 0, sizeof store);
    assert_false(tacet_store_verify(&store, &coder));
}

static size_t bytes_reached(TacetGuardMode mode) {
    memset(&store, 0, sizeof store);
    TacetFaults faults = tacet_faults_start((TacetBurst){.flip_chance = 1}, (TacetRandom){1});
    tacet_simulator_strike_store(&store, mode, &faults);
    size_t reached = 0;
    for (size_t i = 0; i < sizeof store; ++i) {
        reached += ((const uint8_t*)&store)[i] == UINT8_MAX;
    }
    return reached;
}

TEST(faults_reach_every_byte_that_a_setting_keeps) {
    const size_t working = sizeof store.working;
    assert_int_equal(bytes_reached(TACET_GUARD_OFF), working);
    assert_int_equal(bytes_reached(TACET_GUARD_CODED), sizeof store.coded);
    assert_int_equal(bytes_reached(TACET_GUARD_REPAIR),
                     working + sizeof store.checksum + sizeof store.hashes + sizeof store.words);
}

TEST(wild_indices_and_counts_touch_no_other_memory) {
    load(TACET_GUARD_REPAIR, 0);
    TacetLayer* layer = &store.working.layer;
    memset(&layer->ranking, UINT8_MAX, sizeof layer->ranking);
    tacet_store_run(&store, &coder, TACET_GUARD_REPAIR, 1, &rig->inputs, rig->sums);
    assert_false(tacet_store_verify(&store, &coder));
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            assert_true(rig->sums->at[neuron][tile] ==
                        TACET_GRID_STEP * (float)layer->biases[neuron][tile]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_gives_the_plain_sums_at_every_level),
        cmocka_unit_test(a_flip_anywhere_in_the_working_copy_breaks_the_checksum),
        cmocka_unit_test(two_flips_in_one_column_break_the_checksum_or_at_worst_the_hash),
        cmocka_unit_test(blank_memory_fails_the_checksum),
        cmocka_unit_test(faults_reach_every_byte_that_a_setting_keeps),
        cmocka_unit_test(wild_indices_and_counts_touch_no_other_memory),
    };
    rig = rig_new((TacetSetup){0});
    int failed = 0;
    for (TacetCpu cpu = TACET_CPU_BASELINE; cpu <= rig_best_cpu(); ++cpu) {
        tacet_coder_init(&coder, cpu);
        failed += cmocka_run_group_tests_name(cpu_name(cpu), tests, NULL, NULL);
    }
    rig_free(rig);
    return failed;
}
