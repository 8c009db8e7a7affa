// The plugin's contract with a host, for audio and controls.
#include "take.h"

#include "support/signals.h"
#include "support/unit.h"

#include <fenv.h>
#include <float.h>
#include <lv2/atom/util.h>
#include <stdlib.h>
#include <string.h>

static const double rates[] = {8000,  11025, 12000, 16000, 22050, 24000,
                               44100, 48000, 88200, 96000, 192000};

TEST(any_block_sizes_give_the_engines_samples_at_every_rate) {
    for (size_t rate = 0; rate < sizeof rates / sizeof *rates; ++rate) {
        Take take = take_speech(rates[rate], 0.7);
        for (unsigned channels = 1; channels <= 2; ++channels) {
            Slot* slot = slot_new(channels, take.rate_hz);
            take_expect(&take, channels, NULL);
            take_assert_plays(&take, slot, rate);
            slot_free(slot);
        }
        take_free(&take);
    }
}

TEST(any_output_may_be_any_input) {
    Take take = take_speech(48000, 0.5);
    TacetControls controls = tacet_controls_default();
    for (unsigned trial = 0; trial < 4; ++trial) {
        const unsigned crossed = trial % 2;
        Slot* slot = slot_new(2, take.rate_hz);
        *slot_port(slot, "enabled") = controls.values[TACET_ENABLED] = trial < 2 ? 1 : 0;
        take_expect(&take, 2, &controls);
        float* const in[] = {take.out[crossed], take.out[1 - crossed]};
        memcpy(in[0], take.in[0], take.frames * sizeof(float));
        memcpy(in[1], take.in[1], take.frames * sizeof(float));
        slot_render(slot, in, take.out, take.frames, trial);
        take_assert_expected(&take, 2);
        slot_free(slot);
    }
    take_free(&take);
}

TEST(each_control_reaches_the_engine_by_its_symbol) {
    Take take = take_speech(48000, 1.5);
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const TacetValueInfo* info = tacet_control_info(control);
        if (control == TACET_LEARN || control == TACET_USE_PROFILE) {
            continue; // test_state.c has these.
        }
        Slot* slot = slot_new(2, take.rate_hz);
        TacetControls controls = tacet_controls_default();
        *slot_port(slot, "fault_rate") = controls.values[TACET_FAULT_RATE] = 0.01F;
        controls.values[control] = info->initial == info->maximum ? info->minimum : info->maximum;
        *slot_port(slot, info->symbol) = controls.values[control];
        take_expect(&take, 2, &controls);
        take_assert_plays(&take, slot, control);
        slot_free(slot);
    }
    take_free(&take);
}

static size_t lag_of_best_match(const Take* take, size_t most) {
    size_t best = 0;
    double peak = 0;
    for (size_t lag = 0; lag <= most; ++lag) {
        double sum = 0;
        for (size_t frame = 0; frame < 4000; ++frame) {
            sum += (double)(take->in[0][frame] * take->out[0][frame + lag]);
        }
        best = sum > peak ? lag : best;
        peak = fmax(peak, sum);
    }
    return best;
}

TEST(the_reported_latency_is_the_measured_one_in_every_model) {
    for (size_t rate = 0; rate < sizeof rates / sizeof *rates; rate += 2) {
        Take take = take_noise(rates[rate], 0.08 + 4100 / rates[rate]);
        for (unsigned model = 0; model < TACET_MODEL_COUNT; ++model) {
            Slot* slot = slot_new(1, take.rate_hz);
            *slot_port(slot, "model") = (float)model;
            slot_poll(slot);
            const float reported = *slot_port(slot, "latency");
            assert_between(reported, 1, take.rate_hz * (model == TACET_MODEL_FINE ? 0.04 : 0.01));
            slot_render(slot, take.in, take.out, take.frames, model);
            assert_int_equal(lag_of_best_match(&take, 2 * (size_t)reported), reported);
            assert_int_equal(*slot_port(slot, "latency"), reported);
            slot_free(slot);
        }
        take_free(&take);
    }
}

TEST(bypass_fades_to_the_delayed_input) {
    enum { SWITCH = 48000, MILLISECOND = 48 };
    Take take = take_noise(48000, 1.2);
    Slot* slot = slot_new(1, take.rate_hz);
    slot_run(slot, take.in, take.out, 0, SWITCH);
    const size_t latency = (size_t)*slot_port(slot, "latency");
    *slot_port(slot, "enabled") = 0;
    slot_run(slot, take.in, take.out, SWITCH, take.frames - SWITCH);
    assert_int_equal(*slot_port(slot, "latency"), latency);

    size_t settled = take.frames;
    while (settled > SWITCH && take.out[0][settled - 1] == take.in[0][settled - 1 - latency]) {
        --settled;
    }
    assert_between(settled - SWITCH, 5 * MILLISECOND, 50 * MILLISECOND + latency);
    const double cleaned = signal_level_db(take.out[0] + SWITCH - 4800, 4800);
    assert_at_most(cleaned, -50);
    assert_at_most(signal_level_db(take.out[0] + SWITCH, MILLISECOND), cleaned + 6);
    slot_free(slot);
    take_free(&take);
}

TEST(activate_forgets_what_was_heard) {
    Take take = take_speech(44100, 1);
    Slot* slot = slot_new(2, take.rate_hz);
    take_expect(&take, 2, NULL);
    slot_render(slot, take.in, take.out, take.frames - 123, 1);
    slot_reactivate(slot);
    take_assert_plays(&take, slot, 2);
    slot_free(slot);
    take_free(&take);
}

TEST(silence_that_a_host_runs_first_changes_nothing) {
    Take take = take_speech(44100, 0.5);
    take_expect(&take, 2, NULL);
    for (size_t lead = 1; lead < 2000; lead += 511) {
        Slot* slot = slot_new(2, take.rate_hz);
        float silence[2000] = {0};
        slot_run(slot, (float*[]){silence, silence}, take.out, 0, lead);
        take_assert_plays(&take, slot, lead);
        slot_free(slot);
    }
    take_free(&take);
}

static void assert_meters_in_range(Slot* slot) {
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        const TacetValueInfo* info = tacet_meter_info(meter);
        check_between((double)*slot_port(slot, info->symbol), (double)info->minimum,
                      (double)info->maximum, info->symbol, __FILE__, __LINE__);
    }
}

TEST(any_float_on_any_port_is_safe) {
    enum { BLOCK = 100 };
    const float wild[] = {NAN,          -NAN,  INFINITY, -INFINITY, FLT_MAX, -FLT_MAX,
                          FLT_TRUE_MIN, -0.0F, -1,       0.5F,      1.5F,    1e9F};
    const long count = sizeof wild / sizeof *wild;
    unsigned short random[3] = {1, 2, 3};
    Take take = take_speech(48000, 3);
    Slot* slot = slot_new(2, take.rate_hz);
    for (size_t done = 0; done + BLOCK <= take.frames; done += BLOCK) {
        slot->values[nrand48(random) % HOST_MAX_PORTS] = wild[nrand48(random) % count];
        if (done > take.frames / 2) {
            take.in[nrand48(random) % 2][done] = wild[nrand48(random) % count];
        }
        slot_run(slot, take.in, take.out, done, BLOCK);
        assert_meters_in_range(slot);
        const float limit = done > take.frames / 2 ? FLT_MAX : 1;
        for (size_t frame = done; frame < done + BLOCK; ++frame) {
            assert_between(take.out[0][frame], -limit, limit);
            assert_between(take.out[1][frame], -limit, limit);
        }
    }
    slot_free(slot);
    take_free(&take);
}

TEST(an_unsupported_rate_is_refused_with_a_message) {
    const double refused[] = {0, -48000, 7999, 384000, (double)NAN, HUGE_VAL};
    for (size_t rate = 0; rate < sizeof refused / sizeof *refused; ++rate) {
        assert_null(lilv_plugin_instantiate(host_plugin(1), refused[rate], host_features()));
        assert_non_null(strstr(host_take_log(), tacet_status_text(TACET_BAD_RATE)));
    }
}

TEST(no_feature_and_no_real_atom_buffer_is_needed) {
    Take take = take_speech(48000, 0.3);
    take_expect(&take, 1, NULL);
    float* one_float = calloc(1, sizeof(float)); // On the heap, where ASan watches its ends.
    for (unsigned trial = 0; trial < 4; ++trial) {
        Slot* slot = slot_new_with(1, take.rate_hz, trial < 2 ? host_features() : NULL);
        lilv_instance_connect_port(slot->instance, slot_index(slot, "notify"),
                                   trial % 2 ? one_float : NULL);
        lilv_instance_connect_port(slot->instance, slot_index(slot, "requests"),
                                   trial % 2 ? one_float : NULL);
        take_assert_plays(&take, slot, trial);
        assert_true(*one_float == 0);
        slot_free(slot);
    }
    free(one_float);
    take_free(&take);
}

TEST(a_small_atom_buffer_is_not_overrun) {
    Take take = take_noise(48000, 0.05);
    Slot* slot = slot_new(1, take.rate_hz);
    for (uint32_t capacity = 0; capacity < HOST_NOTIFY_BYTES; capacity += 52) {
        uint8_t* bytes = calloc(1, 2 * HOST_NOTIFY_BYTES);
        LV2_Atom* atom = (LV2_Atom*)bytes;
        *atom = (LV2_Atom){capacity, host_urid(LV2_ATOM__Chunk)};
        lilv_instance_connect_port(slot->instance, slot_index(slot, "notify"), atom);
        slot_run(slot, take.in, take.out, 0, take.frames);
        assert_at_most(atom->size, capacity);
        for (size_t byte = sizeof *atom + capacity; byte < 2 * HOST_NOTIFY_BYTES; ++byte) {
            assert_int_equal(bytes[byte], 0);
        }
        free(bytes);
    }
    slot_free(slot);
    take_free(&take);
}

static double mean_of_curve(const LV2_Atom_Object* spectrum, const char* key) {
    const LV2_Atom_Vector* vector = NULL;
    lv2_atom_object_get(spectrum, host_urid(key), &vector, 0);
    assert_non_null(vector);
    const size_t count = (vector->atom.size - sizeof vector->body) / (2 * sizeof(float));
    const float* levels = (const float*)(vector + 1) + count;
    double sum = 0;
    for (size_t point = 0; point < count; ++point) {
        sum += (double)levels[point];
    }
    return sum / (double)count;
}

TEST(the_spectrum_shows_the_noise_and_its_reduction) {
    Take take = take_noise(48000, 2);
    Slot* slot = slot_new(1, take.rate_hz);
    slot_run(slot, take.in, take.out, 0, take.frames);
    const LV2_Atom_Object* spectrum = slot_message(slot, "urn:tacet:spectrum");
    assert_non_null(spectrum);
    const double density = -40 - 10 * log10(take.rate_hz / 2);
    assert_between(mean_of_curve(spectrum, "urn:tacet:spectrum#input"), density - 4, density + 2);
    assert_between(mean_of_curve(spectrum, "urn:tacet:spectrum#output"), density - 26,
                   density - 10);
    const LV2_Atom_Vector* peaks = NULL;
    lv2_atom_object_get(spectrum, host_urid("urn:tacet:spectrum#peaks"), &peaks, 0);
    float* const sides[] = {take.in[0], take.out[0]};
    for (size_t side = 0; side < 2; ++side) {
        float peak = 0;
        for (size_t frame = 0; frame < take.frames; ++frame) {
            peak = fmaxf(peak, fabsf(sides[side][frame]));
        }
        assert_between(((const float*)(peaks + 1))[side], peak, peak);
    }
    slot_free(slot);
    take_free(&take);
}

static bool flushes_denormals(void) {
    volatile float smallest = FLT_MIN;
    volatile float denormal = smallest / 4;
    return denormal * 4 == 0;
}

TEST(no_port_moves) {
    const char* const first =
        "reduction model gate economy listen learn use_profile guard fault_kind fault_rate enabled "
        "latency snr voice attenuation connections repaired unrepaired profile notify";
    const char* const later = "keep_music dereverb music own_model requests";
    for (unsigned channels = 1; channels <= 2; ++channels) {
        Slot* slot = slot_new(channels, 8000);
        g_autofree char* found = g_strjoinv(" ", (char**)slot->symbols);
        g_autofree char* wanted = g_strdup_printf(
            channels == 1 ? "in out %s %s" : "in_l out_l %s in_r out_r link %s", first, later);
        assert_string_equal(found, wanted);
        slot_free(slot);
    }
}

TEST(the_fpu_mode_is_left_as_found) {
    Take take = take_speech(48000, 0.1);
    Slot* slot = slot_new(2, take.rate_hz);
    fesetround(FE_UPWARD);
    slot_render(slot, take.in, take.out, take.frames, 1);
    const int rounding = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(rounding, FE_UPWARD);
    assert_false(flushes_denormals());
    slot_free(slot);
    take_free(&take);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_block_sizes_give_the_engines_samples_at_every_rate),
        cmocka_unit_test(any_output_may_be_any_input),
        cmocka_unit_test(each_control_reaches_the_engine_by_its_symbol),
        cmocka_unit_test(the_reported_latency_is_the_measured_one_in_every_model),
        cmocka_unit_test(bypass_fades_to_the_delayed_input),
        cmocka_unit_test(activate_forgets_what_was_heard),
        cmocka_unit_test(silence_that_a_host_runs_first_changes_nothing),
        cmocka_unit_test(any_float_on_any_port_is_safe),
        cmocka_unit_test(an_unsupported_rate_is_refused_with_a_message),
        cmocka_unit_test(no_feature_and_no_real_atom_buffer_is_needed),
        cmocka_unit_test(a_small_atom_buffer_is_not_overrun),
        cmocka_unit_test(the_spectrum_shows_the_noise_and_its_reduction),
        cmocka_unit_test(no_port_moves),
        cmocka_unit_test(the_fpu_mode_is_left_as_found),
    };
    return cmocka_run_group_tests(tests, host_open, host_close);
}
