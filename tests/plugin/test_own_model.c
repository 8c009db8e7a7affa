// Loading a model file into the running LV2 plugin, as a host's own controls and the window do.
#include "take.h"

#include "support/signals.h"
#include "support/unit.h"

#include <glib/gstdio.h>
#include <lv2/atom/util.h>
#include <lv2/patch/patch.h>
#include <string.h>
#include <sys/stat.h>

static GBytes* write_model(const char* path, TacetModelKind kind) {
    GBytes* model = take_model_file(kind);
    assert_true(g_file_set_contents(path, g_bytes_get_data(model, NULL),
                                    (gssize)g_bytes_get_size(model), NULL));
    return model;
}

static const char* answer_for(const Slot* slot, const char* key) {
    const LV2_Atom* text = NULL;
    lv2_atom_object_get(slot_message(slot, LV2_PATCH__Set), host_urid(key), &text, 0);
    assert_non_null(text);
    return (const char*)(text + 1);
}

static void assert_loads(Slot* slot, const char* path) {
    slot_load_model(slot, path);
    assert_string_equal(answer_for(slot, LV2_PATCH__value), path);
    assert_string_equal(answer_for(slot, "urn:tacet:modelFile#message"), "");
}

TEST(a_loaded_model_plays_and_opens_again_without_its_file) {
    Take take = take_speech(44100, 0.7);
    g_autoptr(GBytes) model = write_model("a.model", TACET_MODEL_MUSIC);
    take_expect_from(&take, 2, NULL, model);
    Slot* first = slot_new(2, take.rate_hz);
    assert_loads(first, "a.model");
    take_assert_plays(&take, first, 1);
    char* session = slot_save(first);
    g_remove("a.model");

    Slot* second = slot_new(2, take.rate_hz);
    slot_load(second, session);
    LilvNode* preset = lilv_new_uri(host_world(), "urn:tacet:stereo:preset:call");
    slot_load_preset(second, preset);
    slot_poll(second);
    assert_string_equal(answer_for(second, LV2_PATCH__value), "a.model");
    slot_load(second, session);
    take_assert_plays(&take, second, 2);

    assert_loads(second, "");
    slot_reactivate(second);
    take_expect(&take, 2, NULL);
    take_assert_plays(&take, second, 3);
    lilv_node_free(preset);
    lilv_free(session);
    slot_free(first);
    slot_free(second);
    take_free(&take);
}

static Take rest_of(Take take, size_t from) {
    take.frames -= from;
    for (unsigned channel = 0; channel < 2; ++channel) {
        take.in[channel] += from;
        take.out[channel] += from;
        take.expected[channel] += from;
    }
    return take;
}

/// Every sample lies between the two models' own, and moves from one to the other evenly.
TEST(a_model_fades_in_while_the_sound_goes_on) {
    enum { RATE = 16000, SWITCH = 8000, WAIT = RATE / 4, FADE = RATE / 20 };
    Take take = take_speech(RATE, 1.2);
    Take rest = rest_of(take, SWITCH);
    g_autoptr(GBytes) model = write_model("a.model", TACET_MODEL_MUSIC);
    take_expect(&take, 1, NULL);
    g_autofree float* old = g_memdup2(rest.expected[0], rest.frames * sizeof(float));
    take_expect_from(&rest, 1, NULL, model);

    Slot* slot = slot_new(1, RATE);
    slot_render(slot, take.in, take.out, SWITCH, 1);
    assert_loads(slot, "a.model");
    slot_render(slot, rest.in, rest.out, rest.frames, 2);
    assert_at_most(signal_snr_db(old + WAIT, rest.expected[0] + WAIT, FADE), 40);
    for (size_t frame = 0; frame < rest.frames; ++frame) {
        const float along = fminf(fmaxf(((float)frame - WAIT) / FADE, 0), 1);
        const float wanted = (1 - along) * old[frame] + along * rest.expected[0][frame];
        assert_between(rest.out[0][frame], wanted - 1e-6F, wanted + 1e-6F);
    }
    g_remove("a.model");
    slot_free(slot);
    take_free(&take);
}

TEST(the_switch_goes_back_to_the_built_in_model_with_the_profile) {
    Take noise = take_noise(16000, 0.7);
    Take take = take_speech(16000, 0.7);
    Slot* plain = slot_new(1, take.rate_hz);
    take_teach(&noise, plain);
    slot_reactivate(plain);
    slot_render(plain, take.in, take.expected, take.frames, 1);

    g_bytes_unref(write_model("a.model", TACET_MODEL_FINE));
    Slot* slot = slot_new(1, take.rate_hz);
    assert_loads(slot, "a.model");
    take_teach(&noise, slot);
    assert_int_equal(*slot_port(slot, "latency"),
                     tacet_builtin_latency(TACET_MODEL_FINE, take.rate_hz));
    *slot_port(slot, "own_model") = 0;
    slot_reactivate(slot);
    take_assert_plays(&take, slot, 1);
    assert_int_equal(*slot_port(slot, "latency"), *slot_port(plain, "latency"));
    g_remove("a.model");
    slot_free(plain);
    slot_free(slot);
    take_free(&take);
    take_free(&noise);
}

TEST(a_bad_file_gets_a_message_and_the_old_model_plays_on) {
    Take take = take_speech(16000, 1);
    g_autoptr(GBytes) model = write_model("a.model", TACET_MODEL_MUSIC);
    take_expect_from(&take, 1, NULL, model);
    const size_t size = g_bytes_get_size(model);
    g_autofree char* flipped = g_memdup2(g_bytes_get_data(model, NULL), size);
    g_file_set_contents("short", flipped, (gssize)size / 2, NULL);
    flipped[size / 2] ^= 1;
    g_file_set_contents("flipped", flipped, (gssize)size, NULL);
    g_file_set_contents("empty", "", 0, NULL);
    g_file_set_contents("text", "reduction = 12\n", -1, NULL);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    g_autofree char* endless = g_strnfill(2000, 'x');
    const char* const paths[] = {"short", "flipped", "empty", "text",
                                 "pipe",  "missing", ".",     endless};
    const size_t count = sizeof paths / sizeof *paths;

    Slot* slot = slot_new(1, take.rate_hz);
    assert_loads(slot, "a.model");
    for (size_t index = 0; index < count; ++index) {
        slot_load_model(slot, paths[index]);
        assert_string_equal(answer_for(slot, LV2_PATCH__value), "a.model");
        assert_non_null(strstr(answer_for(slot, "urn:tacet:modelFile#message"), "Cannot load"));
        slot_run(slot, take.in, take.out, index * take.frames / count, take.frames / count);
        g_remove(paths[index]);
    }
    take_assert_expected(&take, 1);
    slot_free(slot);
    assert_non_null(strstr(host_take_log(), "Cannot load xxx"));
    g_remove("a.model");
    take_free(&take);
}

/// At Reduction 0 every model gives the delayed input, so any gap or slip would show.
TEST(models_may_come_and_go_at_any_moment) {
    Take take = take_speech(8000, 6);
    g_bytes_unref(write_model("a.model", TACET_MODEL_MUSIC));
    g_bytes_unref(write_model("b.model", TACET_MODEL_VOICE));
    const char* const paths[] = {"a.model", "b.model", "", "missing"};
    unsigned short random[3] = {3, 2, 1};
    Slot* slot = slot_new(2, take.rate_hz);
    *slot_port(slot, "reduction") = 0;
    for (size_t done = 0; done < take.frames; done += 500) {
        if (nrand48(random) % 2) {
            slot_ask_for_model(slot, paths[nrand48(random) % 4]);
        }
        *slot_port(slot, "own_model") = nrand48(random) % 4 > 0 ? 1 : 0;
        slot_run(slot, take.in, take.out, done, 500);
        g_usleep(1000);
    }
    const size_t latency = (size_t)*slot_port(slot, "latency");
    assert_memory_equal(take.out[1] + latency, take.in[1], (take.frames - latency) * sizeof(float));
    slot_free(slot);
    g_remove("a.model");
    g_remove("b.model");
    take_free(&take);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_model_plays_and_opens_again_without_its_file),
        cmocka_unit_test(a_model_fades_in_while_the_sound_goes_on),
        cmocka_unit_test(the_switch_goes_back_to_the_built_in_model_with_the_profile),
        cmocka_unit_test(a_bad_file_gets_a_message_and_the_old_model_plays_on),
        cmocka_unit_test(models_may_come_and_go_at_any_moment),
    };
    return host_run_in_scratch_folder(tests, sizeof tests / sizeof *tests);
}
