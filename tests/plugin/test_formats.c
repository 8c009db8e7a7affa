// What CLAP, VST3 and LADSPA hosts can count on. Each test runs on every format that it fits.
#include "format.h"
#include "take.h"

#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

static const Format* format;

static void set(void* plugin, TacetControl control, float value) {
    float sample = 0;
    float* buffers[] = {&sample, &sample};
    format->process(plugin, buffers, buffers, 0, &(Change){control, value});
    format->latency(plugin);
}

static void assert_plays(Take* take, void* plugin, unsigned channels, const Change* change) {
    format_render(format, plugin, take->in, take->out, 0, take->frames, change);
    take_assert_expected(take, channels);
}

TEST(defaults_give_the_engines_samples_at_any_rate) {
    const double rates[] = {8000, 44100, 192000};
    for (unsigned channels = 1; channels <= 2; ++channels) {
        void* plugin = format->open(channels, 48000);
        for (size_t rate = 0; rate < sizeof rates / sizeof *rates; ++rate) {
            Take take = take_speech(rates[rate], 0.4);
            take_expect(&take, channels, NULL);
            format->restart(plugin, take.rate_hz);
            assert_plays(&take, plugin, channels, NULL);
            take_free(&take);
        }
        format->close(plugin);
    }
    assert_null(format->open(1, 384000));
}

TEST(automation_lands_on_its_frame) {
    Take take = take_speech(16000, 0.7);
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const TacetValueInfo* info = tacet_control_info(control);
        const float value = info->kind == TACET_TOGGLE ? 1 - info->initial : info->maximum;
        const Change change = {control, control == TACET_REDUCTION ? 13.7F : value,
                               5000 + 77 * control};
        TacetDenoiser* engine = NULL;
        tacet_denoiser_new(&(TacetSetup){.rate_hz = take.rate_hz, .channels = 2}, &engine);
        tacet_denoiser_process(engine, (const float* const*)take.in, take.expected, change.frame);
        tacet_denoiser_set(engine, control, change.value);
        const size_t at = change.frame;
        tacet_denoiser_process(engine, (const float*[]){take.in[0] + at, take.in[1] + at},
                               (float*[]){take.expected[0] + at, take.expected[1] + at},
                               take.frames - at);
        void* plugin = format->open(2, take.rate_hz);
        assert_plays(&take, plugin, 2, &change);
        format->close(plugin);
        tacet_denoiser_free(engine);
    }
    take_free(&take);
}

TEST(the_host_hears_of_each_models_true_latency) {
    Take take = take_noise(44100, 0.3);
    void* plugin = format->open(1, take.rate_hz);
    set(plugin, TACET_REDUCTION, 0);
    for (unsigned step = 0; step <= TACET_MODEL_COUNT; ++step) {
        const TacetModelKind model = step % TACET_MODEL_COUNT;
        set(plugin, TACET_MODEL, (float)model);
        const size_t latency = format->latency(plugin);
        assert_int_equal(latency, tacet_builtin_latency(model, take.rate_hz));
        format_render(format, plugin, take.in, take.out, 0, take.frames, NULL);
        const size_t half = take.frames / 2;
        assert_memory_equal(take.out[0] + half, take.in[0] + half - latency, half * sizeof(float));
    }
    format->close(plugin);
    take_free(&take);
}

/// Sessions and scripts depend on these ids and places.
TEST(parameters_keep_their_ids_and_order) {
    void* plugin = format->open(2, 48000);
    g_autoptr(GString) found = g_string_new("");
    Listing listing;
    for (uint32_t index = 0; format->list(plugin, index, &listing); ++index) {
        g_string_append_printf(found, "%u %s%s, ", listing.id, listing.name,
                               listing.is_bypass ? "!" : "");
        assert_between(listing.value, listing.initial, listing.initial);
    }
    assert_string_equal(
        found->str,
        format->save
            ? "0 Reduction, 1 Model, 100 Use own model, 2 Gate, 13 Dereverb, 12 Keep music, 3 "
              "Economy, "
              "6 Listen, 4 Learn, 5 Use profile, 11 Bypass!, 8 Advanced: Guard, 9 Advanced: Fault "
              "kind, "
              "10 Advanced: Fault rate, 7 Link, "
            : "0 reduction, 1 model, 2 gate, 3 dereverb, 4 keep_music, 5 economy, 6 listen, 7 "
              "learn, "
              "8 use_profile, 9 enabled, 10 guard, 11 fault_kind, 12 fault_rate, 13 link, ");
    format->close(plugin);
}

TEST(ladspa_ranges_reach_every_value) {
    void* plugin = format->open(2, 48000);
    Listing listing;
    for (uint32_t index = 0; format->list(plugin, index, &listing); ++index) {
        TacetControl control = 0;
        while (strcmp(tacet_control_info(control)->symbol, listing.name) != 0) {
            ++control;
        }
        const TacetValueInfo* info = tacet_control_info(control);
        assert_between(listing.minimum, info->minimum, info->minimum);
        assert_between(listing.initial, info->initial, info->initial);
        assert_at_least(listing.maximum, info->maximum);
    }
    format->close(plugin);
}

TEST(values_are_written_and_read_back) {
    void* plugin = format->open(2, 48000);
    char text[128];
    Listing listing;
    for (uint32_t index = 0; format->list(plugin, index, &listing); ++index) {
        const double values[] = {listing.minimum, listing.initial, listing.maximum};
        for (size_t value = 0; value < 3; ++value) {
            assert_between(format->round_trip(plugin, listing.id, values[value], text),
                           values[value], values[value]);
        }
        format->round_trip(plugin, listing.id, (double)NAN, text);
    }
    format->round_trip(plugin, TACET_MODEL, 3, text);
    assert_string_equal(text, "Fine");
    format->round_trip(plugin, TACET_ENABLED, 1, text);
    assert_string_equal(text, "On"); // Bypass.
    format->round_trip(plugin, TACET_REDUCTION, 12.5, text);
    assert_memory_equal(text, "12.5", 4);
    format->close(plugin);
}

static void* open_taught(double rate_hz) {
    Take noise = take_noise(rate_hz, 0.7);
    void* plugin = format->open(2, rate_hz);
    set(plugin, TACET_REDUCTION, 31.5F);
    set(plugin, TACET_MODEL, TACET_MODEL_FINE);
    format->restart(plugin, rate_hz); // Some hosts run no block before the transport rolls.
    set(plugin, TACET_LEARN, 1);
    format_render(format, plugin, noise.in, noise.out, 0, noise.frames, NULL);
    set(plugin, TACET_LEARN, 0);
    take_free(&noise);
    return plugin;
}

static void assert_saves(void* plugin, const GByteArray* wanted) {
    g_autoptr(GByteArray) found = format->save(plugin);
    assert_int_equal(found->len, wanted->len);
    assert_memory_equal(found->data, wanted->data, wanted->len);
}

TEST(a_reopened_session_sounds_the_same) {
    Take take = take_speech(16000, 0.7);
    void* first = open_taught(take.rate_hz);
    set(first, TACET_LEARN, 1); // Saved so, it must not learn over the profile.
    g_autoptr(GByteArray) session = format->save(first);
    assert_non_null(memmem(session->data, session->len, "tacet-profile", 13));
    set(first, TACET_LEARN, 0);
    format->restart(first, take.rate_hz);
    format_render(format, first, take.in, take.expected, 0, take.frames, NULL);

    void* second = format->open(2, take.rate_hz);
    assert_true(format->load(second, session->data, session->len));
    assert_int_equal(format->latency(second), format->latency(first));
    Listing listing;
    assert_true(format->list(second, 0, &listing));
    assert_between(listing.value, 31.5, 31.5);
    set(second, TACET_LEARN, 1); // Hosts follow the state with their own copy of the values.
    assert_plays(&take, second, 2, NULL);
    set(second, TACET_LEARN, 0);
    set(second, TACET_LEARN, 1);
    assert_saves(second, session);
    format->close(first);
    format->close(second);
    take_free(&take);
}

TEST(a_state_that_is_cut_short_changes_nothing) {
    void* taught = open_taught(8000);
    void* plugin = format->open(2, 8000);
    g_autoptr(GByteArray) session = format->save(taught);
    g_autoptr(GByteArray) before = format->save(plugin);
    for (size_t size = 0; size < session->len; size += 7) {
        assert_false(format->load(plugin, session->data, size));
    }
    session->data[0] ^= 1;
    assert_false(format->load(plugin, session->data, session->len));
    assert_saves(plugin, before);
    format->close(taught);
    format->close(plugin);
}

static void add_record(GByteArray* state, const char* key, const void* bytes, size_t size) {
    char head[32] = "";
    const uint32_t length = GUINT32_TO_LE((uint32_t)size);
    g_strlcpy(head, key, sizeof head);
    g_byte_array_append(state, (const uint8_t*)head, sizeof head);
    g_byte_array_append(state, (const uint8_t*)&length, sizeof length);
    g_byte_array_append(state, bytes, (guint)size);
}

/// Written out by hand, as the manual describes it.
static GByteArray* state_with_model(GBytes* model) {
    GByteArray* state = g_byte_array_new();
    g_byte_array_append(state, (const uint8_t*)"tacet-state 1\n", 14);
    add_record(state, "reduction", "\0\0\x20\x41", 4);
    add_record(state, "from_a_later_release", "abc", 3);
    add_record(state, "model_file", g_bytes_get_data(model, NULL), g_bytes_get_size(model));
    add_record(state, "model_path", "/gone/fan.model", 15);
    add_record(state, "end", "", 0);
    return state;
}

TEST(the_state_carries_the_users_model) {
    Take take = take_speech(22050, 0.7);
    g_autoptr(GBytes) model = take_model_file(TACET_MODEL_FINE);
    g_autoptr(GByteArray) written = state_with_model(model);
    void* first = format->open(1, 48000);
    assert_true(format->load(first, written->data, written->len));
    assert_int_equal(format->latency(first), tacet_builtin_latency(TACET_MODEL_FINE, 48000));
    g_autoptr(GByteArray) session = format->save(first);

    void* second = format->open(1, 48000);
    assert_true(format->load(second, session->data, session->len));
    format->restart(second, take.rate_hz);
    TacetControls controls = tacet_controls_default();
    controls.values[TACET_REDUCTION] = 10;
    take_expect_from(&take, 1, &controls, model);
    assert_plays(&take, second, 1, NULL);
    format->close(first);
    format->close(second);
    take_free(&take);
}

TEST(a_damaged_model_in_the_state_costs_only_itself_and_is_kept) {
    Take take = take_speech(16000, 0.5);
    g_autoptr(GBytes) model = take_model_file(TACET_MODEL_MUSIC);
    g_autoptr(GBytes) damaged = g_bytes_new_from_bytes(model, 0, 5000);
    g_autoptr(GByteArray) written = state_with_model(damaged);
    void* plugin = format->open(1, take.rate_hz);
    assert_true(format->load(plugin, written->data, written->len));
    TacetControls controls = tacet_controls_default();
    controls.values[TACET_REDUCTION] = 10;
    take_expect(&take, 1, &controls);
    assert_plays(&take, plugin, 1, NULL);
    g_autoptr(GByteArray) saved = format->save(plugin);
    assert_non_null(memmem(saved->data, saved->len, g_bytes_get_data(damaged, NULL), 5000));
    format->close(plugin);
    take_free(&take);
}

int main(void) {
    const struct CMUnitTest all[] = {
        cmocka_unit_test(defaults_give_the_engines_samples_at_any_rate),
        cmocka_unit_test(automation_lands_on_its_frame),
        cmocka_unit_test(the_host_hears_of_each_models_true_latency),
        cmocka_unit_test(parameters_keep_their_ids_and_order),
    };
    const struct CMUnitTest with_state[] = {
        cmocka_unit_test(values_are_written_and_read_back),
        cmocka_unit_test(a_reopened_session_sounds_the_same),
        cmocka_unit_test(a_state_that_is_cut_short_changes_nothing),
        cmocka_unit_test(the_state_carries_the_users_model),
        cmocka_unit_test(a_damaged_model_in_the_state_costs_only_itself_and_is_kept),
    };
    const struct CMUnitTest ladspa[] = {cmocka_unit_test(ladspa_ranges_reach_every_value)};
    int failures = 0;
    for (size_t index = 0; formats[index]; ++index) {
        format = formats[index];
        print_message("%s\n", format->name);
        failures += cmocka_run_group_tests(all, NULL, NULL);
        failures += format->save ? cmocka_run_group_tests(with_state, NULL, NULL)
                                 : cmocka_run_group_tests(ladspa, NULL, NULL);
    }
    return failures;
}
