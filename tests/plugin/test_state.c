// Learning, sessions and presets.
#include "take.h"

#include "support/signals.h"
#include "support/unit.h"

#include <tacet/preset.h>

#include <lv2/presets/presets.h>
#include <lv2/state/state.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { NONE, LEARNING, HELD, TOO_SHORT };

typedef struct {
    char bytes[TACET_PROFILE_MAX_TEXT];
    size_t size;
    uint32_t type;
} Stored;

static const LV2_State_Interface* state_interface(const Slot* slot) {
    return lilv_instance_get_extension_data(slot->instance, LV2_STATE__interface);
}

static LV2_State_Status store(LV2_State_Handle handle, uint32_t key, const void* value, size_t size,
                              uint32_t type, uint32_t flags) {
    (void)key;
    (void)flags;
    Stored* stored = handle;
    memcpy(stored->bytes, value, size);
    stored->size = size;
    stored->type = type;
    return LV2_STATE_SUCCESS;
}

static const void* retrieve(LV2_State_Handle handle, uint32_t key, size_t* size, uint32_t* type,
                            uint32_t* flags) {
    const Stored* stored = handle;
    *size = stored->size;
    *type = stored->type;
    *flags = LV2_STATE_IS_POD;
    return stored->type && key == host_urid("urn:tacet:state#profile") ? stored->bytes : NULL;
}

static Stored save(const Slot* slot) {
    Stored stored = {0};
    state_interface(slot)->save(lilv_instance_get_handle(slot->instance), store, &stored, 0, NULL);
    return stored;
}

static void restore(const Slot* slot, Stored* stored) {
    state_interface(slot)->restore(lilv_instance_get_handle(slot->instance), retrieve, stored, 0,
                                   NULL);
}

static int status_of(Slot* slot) {
    slot_poll(slot);
    return (int)*slot_port(slot, "profile");
}

static Slot* new_taught(unsigned channels, double rate_hz) {
    Take noise = take_noise(rate_hz, 1);
    Slot* slot = slot_new(channels, rate_hz);
    take_teach(&noise, slot);
    take_free(&noise);
    return slot;
}

TEST(learning_is_shown_and_the_host_is_told_to_save) {
    Take noise = take_noise(48000, 1);
    Slot* slot = slot_new(1, noise.rate_hz);
    assert_int_equal(status_of(slot), NONE);
    assert_int_equal(save(slot).size, 0);
    *slot_port(slot, "learn") = 1;
    slot_render(slot, noise.in, noise.out, noise.frames, 1);
    assert_int_equal(status_of(slot), LEARNING);
    assert_null(slot_message(slot, LV2_STATE__StateChanged));
    *slot_port(slot, "learn") = 0;
    assert_int_equal(status_of(slot), HELD);
    assert_non_null(slot_message(slot, LV2_STATE__StateChanged));
    slot_poll(slot);
    assert_null(slot_message(slot, LV2_STATE__StateChanged));
    slot_free(slot);
    take_free(&noise);
}

TEST(too_little_noise_is_reported_and_leaves_the_old_profile) {
    Take brief = take_speech(16000, 0.3);
    Take pause = take_noise(16000, 5);
    Slot* slot = new_taught(1, brief.rate_hz);
    const Stored before = save(slot);
    take_teach(&brief, slot);
    assert_int_equal(status_of(slot), TOO_SHORT);
    slot_render(slot, pause.in, pause.out, pause.frames, 1);
    assert_int_equal(status_of(slot), HELD);
    assert_string_equal(save(slot).bytes, before.bytes);
    slot_free(slot);
    take_free(&brief);
    take_free(&pause);
}

TEST(stopping_the_transport_does_not_spoil_learning) {
    Take noise = take_noise(48000, 0.4); // Too short for one pass to do.
    Slot* slot = slot_new(1, noise.rate_hz);
    slot_poll(slot);
    *slot_port(slot, "learn") = 1;
    for (unsigned pass = 0; pass < 2; ++pass) {
        slot_render(slot, noise.in, noise.out, noise.frames, pass);
        slot_reactivate(slot);
        assert_int_equal(status_of(slot), LEARNING);
    }
    *slot_port(slot, "learn") = 0;
    assert_int_equal(status_of(slot), HELD);
    slot_free(slot);
    take_free(&noise);
}

TEST(a_reopened_session_sounds_the_same) {
    Take take = take_speech(48000, 1);
    for (unsigned channels = 1; channels <= 2; ++channels) {
        Slot* first = new_taught(channels, take.rate_hz);
        *slot_port(first, "reduction") = 31.5F;
        char* session = slot_save(first);
        slot_reactivate(first);
        slot_render(first, take.in, take.expected, take.frames, 1);
        for (unsigned activates = 0; activates <= 1; ++activates) {
            Slot* second = slot_new(channels, take.rate_hz);
            slot_load(second, session);
            if (activates) {
                slot_reactivate(second);
            }
            assert_string_equal(save(second).bytes, save(first).bytes); // Before it has run.
            take_assert_plays(&take, second, 2);
            slot_free(second);
        }
        slot_free(first);
        lilv_free(session);
    }
    take_free(&take);
}

TEST(the_profile_is_heard_unless_it_is_switched_off) {
    Take take = take_speech(48000, 1);
    Slot* slot = new_taught(1, take.rate_hz);
    take_expect(&take, 1, NULL);
    slot_reactivate(slot);
    slot_render(slot, take.in, take.out, take.frames, 1);
    assert_memory_not_equal(take.out[0], take.expected[0], take.frames * sizeof(float));
    *slot_port(slot, "use_profile") = 0;
    slot_reactivate(slot);
    take_assert_plays(&take, slot, 1);
    slot_free(slot);
    take_free(&take);
}

TEST(each_channel_keeps_its_own_profile_at_another_rate) {
    Slot* first = new_taught(2, 96000);
    Stored stored = save(first);
    TacetProfileSet profiles;
    TacetTextError error;
    assert_int_equal(tacet_profile_parse(stored.bytes, stored.size - 1, &profiles, &error),
                     TACET_OK);
    assert_between(profiles.channels[0].db[100] - profiles.channels[1].db[100], 10, 14);

    Take take = take_speech(22050, 1);
    TacetDenoiser* engine = NULL;
    assert_int_equal(
        tacet_denoiser_new(&(TacetSetup){.rate_hz = take.rate_hz, .channels = 2}, &engine),
        TACET_OK);
    tacet_denoiser_set_profile(engine, 0, &profiles.channels[0]);
    tacet_denoiser_set_profile(engine, 1, &profiles.channels[1]);
    tacet_denoiser_process(engine, (const float* const*)take.in, take.expected, take.frames);

    Slot* second = slot_new(2, take.rate_hz);
    restore(second, &stored);
    take_assert_plays(&take, second, 1);
    assert_string_equal(save(second).bytes, stored.bytes); // Nothing above 11 kHz was lost.
    tacet_denoiser_free(engine);
    slot_free(first);
    slot_free(second);
    take_free(&take);
}

TEST(a_session_saved_with_learn_on_does_not_start_learning) {
    Take take = take_speech(48000, 1);
    Slot* first = new_taught(1, take.rate_hz);
    *slot_port(first, "learn") = 1;
    char* session = slot_save(first);
    Slot* second = slot_new(1, take.rate_hz);
    slot_poll(second); // Ardour runs a plugin once with its defaults, to read the latency.
    slot_load(second, session);
    slot_render(second, take.in, take.out, take.frames, 1);
    assert_int_equal(status_of(second), HELD);
    *slot_port(second, "learn") = 0;
    assert_int_equal(status_of(second), HELD);
    assert_string_equal(save(second).bytes, save(first).bytes);
    *slot_port(second, "learn") = 1;
    assert_int_equal(status_of(second), LEARNING);

    slot_reactivate(first); // A host with no state to restore.
    assert_int_equal(status_of(first), HELD);
    lilv_free(session);
    slot_free(first);
    slot_free(second);
    take_free(&take);
}

static void assert_falls_back(Slot* slot, Stored good, Stored bad) {
    restore(slot, &good);
    assert_int_equal(status_of(slot), HELD);
    restore(slot, &bad);
    assert_int_equal(status_of(slot), NONE);
    assert_int_equal(*host_take_log() != '\0', bad.type != 0);
}

TEST(missing_or_damaged_state_falls_back_to_no_profile) {
    Slot* slot = new_taught(2, 48000);
    const Stored good = save(slot);
    assert_falls_back(slot, good, (Stored){0});
    Stored bad = good;
    bad.type = host_urid(LV2_ATOM__Int);
    assert_falls_back(slot, good, bad);
    for (size_t size = 0; size + 2 < good.size; size += 41) {
        bad = good;
        bad.size = size;
        assert_falls_back(slot, good, bad);
        bad.bytes[bad.size++] = '\0';
        assert_falls_back(slot, good, bad);
    }
    bad = good; // Cut between the channels.
    bad.size = (size_t)(strstr(bad.bytes, "end\n") - bad.bytes) + sizeof "end\n";
    bad.bytes[bad.size - 1] = '\0';
    assert_falls_back(slot, good, bad);

    Take take = take_speech(48000, 0.5);
    take_expect(&take, 2, NULL);
    slot_reactivate(slot);
    take_assert_plays(&take, slot, 1);
    slot_free(slot);
    take_free(&take);
}

TEST(state_from_the_first_release_still_loads) {
    Slot* slot = slot_new(1, 48000);
    slot_load(
        slot,
        "<urn:test:session> a <" LV2_PRESETS__Preset "> ;"
        "<" LV2_CORE__appliesTo "> <urn:tacet:mono> ; <" LV2_STATE__state "> ["
        "<urn:tacet:state#profile> 'tacet-profile 1\\nchannel\\n0 -80\\n8000 -90\\nend\\n' ] .");
    assert_int_equal(status_of(slot), HELD);
    slot_free(slot);
}

static void assert_preset_applies(Slot* slot, const LilvNode* uri) {
    TacetPreset preset;
    assert_true(tacet_preset_builtin(strrchr(lilv_node_as_uri(uri), ':') + 1, &preset));
    *slot_port(slot, "gate") = *slot_port(slot, "guard") = -1;
    *slot_port(slot, "listen") = 1;
    slot_load_preset(slot, uri);
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const TacetValueInfo* info = tacet_control_info(control);
        if (info->in_presets && (control != TACET_LINK || slot->channels == 2)) {
            assert_true(*slot_port(slot, info->symbol) == preset.controls.values[control]);
        }
    }
    assert_true(*slot_port(slot, "listen") == 1);
}

TEST(presets_match_the_commands_and_keep_the_profile) {
    LilvNode* type = lilv_new_uri(host_world(), LV2_PRESETS__Preset);
    for (unsigned channels = 1; channels <= 2; ++channels) {
        Slot* slot = new_taught(channels, 48000);
        LilvNodes* presets = lilv_plugin_get_related(slot->plugin, type);
        const unsigned count = lilv_nodes_size(presets);
        assert_true(count > 0 && tacet_preset_name(count - 1) && !tacet_preset_name(count));
        LILV_FOREACH(nodes, preset, presets) {
            assert_preset_applies(slot, lilv_nodes_get(presets, preset));
            assert_int_equal(status_of(slot), HELD);
        }
        lilv_nodes_free(presets);
        slot_free(slot);
    }
    lilv_node_free(type);
}

typedef struct {
    Slot* slot;
    atomic_int profiles;
    atomic_bool stop;
} Player;

/// Learns a loud and a quiet noise in turn, the same on both channels.
static void* play(void* argument) {
    Player* player = argument;
    Take noise = take_noise(8000, 0.7);
    while (!player->stop) {
        Take turn = noise;
        turn.in[0] = turn.in[1] = noise.in[player->profiles % 2];
        take_teach(&turn, player->slot);
        ++player->profiles;
    }
    take_free(&noise);
    return NULL;
}

TEST(saving_and_restoring_are_safe_while_audio_runs) {
    Player player = {.slot = slot_new(2, 8000)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, play, &player), 0);
    unsigned torn = 0;
    for (unsigned saves = 0; saves < 200 || player.profiles < 40;) {
        Stored stored = save(player.slot);
        TacetProfileSet profiles = {0};
        TacetTextError error;
        if (stored.size == 0) {
            continue;
        }
        torn += tacet_profile_parse(stored.bytes, stored.size - 1, &profiles, &error) != TACET_OK;
        for (unsigned point = 0; point < profiles.channels[0].count; ++point) {
            torn += profiles.channels[0].db[point] != profiles.channels[1].db[point];
        }
        if (++saves % 50 == 0) {
            restore(player.slot, &stored);
        }
    }
    player.stop = true;
    pthread_join(thread, NULL);
    assert_int_equal(torn, 0);
    slot_free(player.slot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learning_is_shown_and_the_host_is_told_to_save),
        cmocka_unit_test(too_little_noise_is_reported_and_leaves_the_old_profile),
        cmocka_unit_test(stopping_the_transport_does_not_spoil_learning),
        cmocka_unit_test(a_reopened_session_sounds_the_same),
        cmocka_unit_test(the_profile_is_heard_unless_it_is_switched_off),
        cmocka_unit_test(each_channel_keeps_its_own_profile_at_another_rate),
        cmocka_unit_test(a_session_saved_with_learn_on_does_not_start_learning),
        cmocka_unit_test(missing_or_damaged_state_falls_back_to_no_profile),
        cmocka_unit_test(state_from_the_first_release_still_loads),
        cmocka_unit_test(presets_match_the_commands_and_keep_the_profile),
        cmocka_unit_test(saving_and_restoring_are_safe_while_audio_runs),
    };
    return cmocka_run_group_tests(tests, host_open, host_close);
}
