// The guard as a caller of the public API meets it.
#include "support/signals.h"
#include "support/unit.h"

#include <tacet/denoiser.h>

#include <stdlib.h>
#include <string.h>

enum { RATE = REAL_SPEECH_RATE, FRAMES = 3 * RATE, BLOCK = RATE / 200, LAST = FRAMES - RATE / 2 };

static const float PROMISED[] = {[TACET_FAULT_ERASE] = 0.25F, [TACET_FAULT_FLIP] = 0.005F};

static float* noisy;
static float faultless[FRAMES];
static float out[FRAMES];

typedef struct {
    TacetGuardMode guard;
    TacetFaultKind kind;
    float rate;
    TacetModelKind model;
    bool offline;
} Case;

static TacetDenoiser* create(Case wanted) {
    TacetDenoiser* denoiser = NULL;
    assert_int_equal(
        tacet_denoiser_new(&(TacetSetup){RATE, 1, .offline = wanted.offline}, &denoiser), TACET_OK);
    tacet_denoiser_set(denoiser, TACET_MODEL, (float)wanted.model);
    tacet_denoiser_set(denoiser, TACET_GUARD, (float)wanted.guard);
    tacet_denoiser_set(denoiser, TACET_FAULT_KIND, (float)wanted.kind);
    tacet_denoiser_set(denoiser, TACET_FAULT_RATE, wanted.rate);
    return denoiser;
}

static void process(TacetDenoiser* denoiser, size_t from, size_t to, float* into) {
    tacet_denoiser_process(denoiser, (const float*[]){noisy + from}, (float*[]){into + from},
                           to - from);
}

/// Returns the `repaired` meter.
static float render(Case wanted, float* into) {
    TacetDenoiser* denoiser = create(wanted);
    process(denoiser, 0, FRAMES, into);
    const float repaired = tacet_denoiser_meter(denoiser, TACET_METER_REPAIRED);
    tacet_denoiser_free(denoiser);
    return repaired;
}

TEST(without_faults_the_settings_sound_alike) {
    assert_int_equal(render((Case){TACET_GUARD_REPAIR}, faultless), 0);
    render((Case){TACET_GUARD_OFF}, out);
    assert_memory_equal(out, faultless, sizeof out);
    render((Case){TACET_GUARD_CODED}, out);
    assert_at_least(signal_snr_db(faultless, out, FRAMES), 70);
}

TEST(offline_repair_writes_the_same_samples_as_no_faults) {
    for (TacetModelKind model = 0; model < TACET_MODEL_COUNT; ++model) {
        render((Case){TACET_GUARD_REPAIR, .model = model, .offline = true}, faultless);
        for (TacetFaultKind kind = TACET_FAULT_ERASE; kind <= TACET_FAULT_FLIP; ++kind) {
            const Case wanted = {TACET_GUARD_REPAIR, kind, PROMISED[kind], model, true};
            assert_at_least(render(wanted, out), 3000);
            assert_memory_equal(out, faultless, sizeof out);
        }
    }
}

TEST(in_real_time_repair_stays_closest_to_the_faultless_sound) {
    render((Case){TACET_GUARD_REPAIR}, faultless);
    for (TacetFaultKind kind = TACET_FAULT_ERASE; kind <= TACET_FAULT_FLIP; ++kind) {
        render((Case){TACET_GUARD_REPAIR, kind, PROMISED[kind]}, out);
        const double repaired_db = signal_snr_db(faultless, out, FRAMES);
        assert_at_least(repaired_db, 12);
        for (TacetGuardMode guard = TACET_GUARD_OFF; guard < TACET_GUARD_REPAIR; ++guard) {
            render((Case){guard, kind, PROMISED[kind]}, out);
            assert_at_most(signal_snr_db(faultless, out, FRAMES), repaired_db - 2);
        }
    }
}

TEST(no_fault_makes_the_sound_louder_or_not_finite) {
    const float rates[] = {1e-4F, 0.01F, 0.5F};
    for (unsigned i = 0; i < 3 * 2 * 3; ++i) {
        const Case wanted = {i % 3, i / 3 % 2, rates[i / 6], i % 2 ? TACET_MODEL_DEEP : 0};
        TacetDenoiser* denoiser = create(wanted);
        for (size_t at = 0; at < RATE / 2; at += BLOCK) {
            if (at % (10 * BLOCK) == 0) {
                tacet_denoiser_inject(denoiser, wanted.kind, wanted.rate);
            }
            process(denoiser, at, at + BLOCK, out);
            TacetSpectrum spectrum;
            tacet_denoiser_spectrum(denoiser, &spectrum);
            for (size_t band = 0; band < spectrum.count; ++band) {
                assert_between(spectrum.output_db[band], -400, spectrum.input_db[band] + 0.01F);
            }
            for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
                assert_true(isfinite(tacet_denoiser_meter(denoiser, meter)));
            }
        }
        assert_between(signal_level_db(out, RATE / 2), -200,
                       signal_level_db(noisy, RATE / 2) + 0.5);
        tacet_denoiser_free(denoiser);
    }
}

TEST(damage_past_repair_fades_to_the_input_until_the_weights_are_reloaded) {
    render((Case){TACET_GUARD_REPAIR}, faultless);
    TacetDenoiser* denoiser = create((Case){TACET_GUARD_REPAIR, TACET_FAULT_FLIP, 0.1F});
    process(denoiser, 0, RATE, out);
    assert_at_least(tacet_denoiser_meter(denoiser, TACET_METER_UNREPAIRED), 10800);
    const float* delayed = noisy + RATE / 2 - tacet_denoiser_latency(denoiser);
    assert_at_least(signal_snr_db(delayed, out + RATE / 2, RATE / 2), 60);

    tacet_denoiser_set(denoiser, TACET_FAULT_RATE, 0);
    process(denoiser, RATE, FRAMES, out);
    assert_int_equal(tacet_denoiser_meter(denoiser, TACET_METER_UNREPAIRED), 0);
    assert_at_least(signal_snr_db(faultless + LAST, out + LAST, FRAMES - LAST), 20);
    tacet_denoiser_free(denoiser);
}

// However bad a burst is, the network never runs on it, so what follows cannot depend on it.
TEST(nothing_damaged_stays_in_the_smoothed_state) {
    for (uint64_t seed = 0; seed < 2; ++seed) {
        TacetDenoiser* denoiser = NULL;
        assert_int_equal(tacet_denoiser_new(&(TacetSetup){RATE, 1, .seed = seed}, &denoiser),
                         TACET_OK);
        float* into = seed ? out : faultless;
        process(denoiser, 0, RATE, into);
        // Both seeds lose everything, at the same speed, and in different ways.
        tacet_denoiser_inject(denoiser, TACET_FAULT_ERASE, 0.9F);
        process(denoiser, RATE, RATE + 4 * BLOCK, into);
        tacet_denoiser_set(denoiser, TACET_GUARD, TACET_GUARD_OFF);
        process(denoiser, RATE + 4 * BLOCK, FRAMES, into);
        tacet_denoiser_free(denoiser);
    }
    assert_memory_equal(out, faultless, sizeof out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_faults_the_settings_sound_alike),
        cmocka_unit_test(offline_repair_writes_the_same_samples_as_no_faults),
        cmocka_unit_test(in_real_time_repair_stays_closest_to_the_faultless_sound),
        cmocka_unit_test(no_fault_makes_the_sound_louder_or_not_finite),
        cmocka_unit_test(damage_past_repair_fades_to_the_input_until_the_weights_are_reloaded),
        cmocka_unit_test(nothing_damaged_stays_in_the_smoothed_state),
    };
    float* speech = signal_real_speech(FRAMES);
    noisy = signal_with_noise(speech, FRAMES, 5, 1);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(speech);
    free(noisy);
    return failed;
}
