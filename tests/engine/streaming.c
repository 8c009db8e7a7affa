// Blocks, buffers, delay and instruction sets: none may change the sound.
#include "base/random.h"
#include "rig.h"

static const double rates[] = {8000,  11025, 12000, 16000, 22050, 24000,  32000, 37800.5,
                               44100, 48000, 64000, 88200, 96000, 176400, 192000};

/// One for each transform, with the most delay that it may have.
static const struct {
    TacetModelKind kind;
    double most_seconds;
} models[] = {{TACET_MODEL_DEEP, 0.010}, {TACET_MODEL_FINE, TACET_MAX_LATENCY_SECONDS}};

enum { CASES = COUNT_OF(rates) * COUNT_OF(models) };

static double rate_of(size_t index) {
    return rates[index / COUNT_OF(models)];
}

static TacetDenoiser* denoiser_of(size_t index) {
    TacetDenoiser* denoiser = denoiser_at(rate_of(index), 1);
    tacet_denoiser_set(denoiser, TACET_MODEL, (float)models[index % COUNT_OF(models)].kind);
    return denoiser;
}

TEST(any_blocks_in_place_or_not_give_the_same_bits) {
    TacetRandom random = {1};
    for (size_t c = 0; c < CASES; ++c) {
        const size_t count = (size_t)(rate_of(c) / 3);
        float* speech = signal_speech(count, rate_of(c), c);
        float* in = signal_with_noise(speech, count, 10, c);
        float* whole = signal_new(count);
        TacetDenoiser* denoiser = denoiser_of(c);
        run_into(denoiser, in, whole, count);
        tacet_denoiser_reset(denoiser);
        for (size_t done = 0; done < count;) {
            const size_t most = (size_t)1 << tacet_random_below(&random, 12);
            const size_t part =
                tacet_random_below(&random, 1 + (most < count - done ? most : count - done));
            run_into(denoiser, in + done, in + done, part);
            done += part;
        }
        assert_memory_equal(in, whole, count * sizeof *in);
        tacet_denoiser_free(denoiser);
        free(speech);
        free(in);
        free(whole);
    }
}

TEST(no_reduction_gives_the_input_after_the_reported_delay) {
    for (size_t c = 0; c < CASES; ++c) {
        const size_t count = (size_t)(rate_of(c) / 5);
        TacetDenoiser* denoiser = denoiser_of(c);
        tacet_denoiser_set(denoiser, TACET_REDUCTION, 0);
        assert_at_most((double)tacet_denoiser_latency(denoiser) / rate_of(c),
                       models[c % COUNT_OF(models)].most_seconds);
        float* in = signal_noise(count, -12, c);
        for (size_t i = 0; i < count; ++i) {
            in[i] += 0.3F;
        }
        float* out = clean_with(denoiser, in, count);
        assert_memory_equal(in, out, count * sizeof *in);
        free(in);
        free(out);
    }
}

TEST(after_a_change_of_model_the_delay_is_the_reported_one) {
    const size_t part = SECONDS(0.3) + 7;
    const TacetModelKind kinds[] = {TACET_MODEL_DEEP, TACET_MODEL_FINE, TACET_MODEL_VOICE,
                                    TACET_MODEL_FINE};
    float* in = signal_noise(COUNT_OF(kinds) * part, -12, 1);
    float* out = signal_new(COUNT_OF(kinds) * part);
    TacetDenoiser* denoiser = denoiser_with(TACET_REDUCTION, 0);
    for (size_t i = 0; i < COUNT_OF(kinds); ++i) {
        tacet_denoiser_set(denoiser, TACET_MODEL, (float)kinds[i]);
        const size_t lag = tacet_denoiser_latency(denoiser);
        assert_int_equal(lag, tacet_builtin_latency(kinds[i], RATE));
        run_into(denoiser, in + i * part, out + i * part, part);
        const size_t settled = i * part + SECONDS(0.04);
        assert_memory_equal(out + settled, in + settled - lag, (part - SECONDS(0.04)) * sizeof *in);
    }
    tacet_denoiser_free(denoiser);
    free(in);
    free(out);
}

// What is removed passes through both transforms, so any slip in time would leave noise behind.
TEST(what_is_removed_lines_up_at_every_rate) {
    for (size_t c = 0; c < CASES; ++c) {
        const size_t half = (size_t)rate_of(c);
        float* in = signal_noise(2 * half, -30, c);
        float* out = clean_with(denoiser_of(c), in, 2 * half);
        assert_between(drop_db(in, out, half, half * 9 / 10), 20, 22.5);
        free(in);
        free(out);
    }
}

TEST(silence_before_the_first_sound_changes_nothing) {
    float* in = noisy_speech(SECONDS(1), 10);
    float* silence = signal_new(SECONDS(1));
    for (size_t m = 0; m < COUNT_OF(models); ++m) {
        float* out[2];
        for (size_t waits = 0; waits < 2; ++waits) {
            TacetDenoiser* denoiser = denoiser_with(TACET_MODEL, (float)models[m].kind);
            tacet_denoiser_set(denoiser, TACET_GATE, 20);
            feed(denoiser, silence, waits * (SECONDS(0.505) + 17));
            out[waits] = clean_with(denoiser, in, SECONDS(1));
        }
        assert_memory_equal(out[0], out[1], SECONDS(1) * sizeof(float));
        free(out[0]);
        free(out[1]);
    }
    free(in);
    free(silence);
}

TEST(instruction_sets_agree) {
    const size_t count = SECONDS(2);
    float* in = noisy_speech(count, 10);
    float* best = clean_with(denoiser_at(RATE, 1), in, count);
    TacetDenoiser* denoiser = NULL;
    TacetSetup setup = {RATE, 1, .cpu = TACET_CPU_BASELINE};
    for (; tacet_denoiser_new(&setup, &denoiser) == TACET_OK; ++setup.cpu) {
        float* out = clean_with(denoiser, in, count);
        assert_at_least(signal_snr_db(best, out, count), 60);
        free(out);
    }
    assert_true(setup.cpu > TACET_CPU_BASELINE);
    free(in);
    free(best);
}

TEST(each_output_may_be_the_other_input) {
    const size_t count = SECONDS(0.5);
    float* in[2] = {noisy_speech(count, 10), signal_noise(count, -30, 7)};
    float* out[2] = {signal_new(count), signal_new(count)};
    TacetDenoiser* denoiser = denoiser_at(RATE, 2);
    tacet_denoiser_process(denoiser, (const float* const*)in, out, count);
    tacet_denoiser_reset(denoiser);
    tacet_denoiser_process(denoiser, (const float* const*)in, (float*[]){in[1], in[0]}, count);
    for (size_t channel = 0; channel < 2; ++channel) {
        assert_memory_equal(out[channel], in[1 - channel], count * sizeof(float));
        free(out[channel]);
        free(in[1 - channel]);
    }
    tacet_denoiser_free(denoiser);
}

TEST(denormals_still_work_for_the_caller) {
    float* in = signal_noise(SECONDS(0.1), -20, 1);
    free(clean_with(denoiser_at(RATE, 1), in, SECONDS(0.1)));
    volatile float small = 1e-37F;
    small /= 1000;
    assert_true(small * 1000 > 0);
    free(in);
}

TEST(bad_setups_are_refused) {
    TacetDenoiser* denoiser = NULL;
    const double bad_rates[] = {0, -48000, 7999, 192001, (double)NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(bad_rates); ++i) {
        assert_int_equal(tacet_denoiser_new(&(TacetSetup){bad_rates[i], 1}, &denoiser),
                         TACET_BAD_RATE);
    }
    assert_int_equal(tacet_denoiser_new(&(TacetSetup){RATE, 0}, &denoiser), TACET_BAD_CHANNELS);
    assert_int_equal(tacet_denoiser_new(&(TacetSetup){RATE, 3}, &denoiser), TACET_BAD_CHANNELS);
    assert_null(denoiser);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_blocks_in_place_or_not_give_the_same_bits),
        cmocka_unit_test(no_reduction_gives_the_input_after_the_reported_delay),
        cmocka_unit_test(after_a_change_of_model_the_delay_is_the_reported_one),
        cmocka_unit_test(what_is_removed_lines_up_at_every_rate),
        cmocka_unit_test(silence_before_the_first_sound_changes_nothing),
        cmocka_unit_test(instruction_sets_agree),
        cmocka_unit_test(each_output_may_be_the_other_input),
        cmocka_unit_test(denormals_still_work_for_the_caller),
        cmocka_unit_test(bad_setups_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
