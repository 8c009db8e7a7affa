// The same file through the plugin, through `tacet file --stream`, and through lv2apply.
#include "take.h"

#include "support/unit.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <sndfile.h>
#include <string.h>

enum { TAIL = 4000 }; // More than any latency.

static void write_input(const Take* take, unsigned channels, size_t frames) {
    SF_INFO info = {.samplerate = (int)take->rate_hz,
                    .channels = (int)channels,
                    .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE* file = sf_open("in.wav", SFM_WRITE, &info);
    assert_non_null(file);
    for (size_t frame = 0; frame < frames; ++frame) {
        assert_int_equal(
            sf_writef_float(file, (float[]){take->in[0][frame], take->in[1][frame]}, 1), 1);
    }
    sf_close(file);
}

/// Runs a command that turns in.wav into out.wav, and reads that into `expected` at `offset`.
static void expect_from(const char* command, Take* take, size_t offset, size_t frames) {
    int status = -1;
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
    SF_INFO info = {0};
    SNDFILE* file = sf_open("out.wav", SFM_READ, &info);
    assert_non_null(file);
    assert_int_equal(info.frames, frames);
    for (size_t frame = offset; frame < offset + frames; ++frame) {
        float samples[2] = {0};
        sf_readf_float(file, samples, 1);
        take->expected[0][frame] = samples[0];
        take->expected[1][frame] = samples[1];
    }
    sf_close(file);
    g_remove("in.wav");
    g_remove("out.wav");
}

static void assert_stream_matches(Slot* slot, double rate_hz, const char* flags) {
    Take take = take_speech(rate_hz, 2);
    const size_t frames = take.frames - TAIL;
    for (unsigned channel = 0; channel < 2; ++channel) {
        memset(take.in[channel] + frames, 0, TAIL * sizeof(float));
    }
    slot_render(slot, take.in, take.out, take.frames, 1);
    const size_t latency = (size_t)*slot_port(slot, "latency");
    write_input(&take, slot->channels, frames);
    g_autofree char* program = g_shell_quote(g_getenv("TACET"));
    g_autofree char* command =
        g_strdup_printf("%s file --stream %s in.wav out.wav", program, flags);
    expect_from(command, &take, latency, frames);

    Take overlap = take; // The file has the delay taken out.
    overlap.frames = frames;
    for (unsigned channel = 0; channel < 2; ++channel) {
        overlap.out[channel] += latency;
        overlap.expected[channel] += latency;
    }
    take_assert_expected(&overlap, slot->channels);
    take_free(&take);
    slot_free(slot);
}

TEST(a_streamed_file_matches_the_plugin_sample_for_sample) {
    assert_stream_matches(slot_new(1, 48000), 48000, "");
    assert_stream_matches(slot_new(2, 44100), 44100, "");

    Slot* slot = slot_new(2, 16000);
    *slot_port(slot, "link") = 0;
    *slot_port(slot, "gate") = 20;
    *slot_port(slot, "listen") = 1;
    assert_stream_matches(slot, 16000, "--no-link --gate 20 --listen");

    slot = slot_new(1, 96000);
    LilvNode* preset = lilv_new_uri(host_world(), "urn:tacet:mono:preset:podcast");
    slot_load_preset(slot, preset);
    lilv_node_free(preset);
    assert_stream_matches(slot, 96000, "--preset podcast");
}

TEST(lv2apply_gives_the_engines_samples) {
#ifdef SANITIZER_OWNS_HEAP
    skip(); // Only a program built with the sanitizer can load the plugin.
#endif
    Take take = take_speech(48000, 1);
    TacetControls controls = tacet_controls_default();
    controls.values[TACET_REDUCTION] = 12;
    for (unsigned channels = 1; channels <= 2; ++channels) {
        take_expect(&take, channels, &controls);
        memcpy(take.out[0], take.expected[0], take.frames * sizeof(float));
        memcpy(take.out[1], take.expected[1], take.frames * sizeof(float));
        write_input(&take, channels, take.frames);
        g_autofree char* command =
            g_strconcat("lv2apply -i in.wav -o out.wav -c reduction 12 urn:tacet:",
                        channels == 1 ? "mono" : "stereo", NULL);
        expect_from(command, &take, 0, take.frames);
        take_assert_expected(&take, channels);
    }
    take_free(&take);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_streamed_file_matches_the_plugin_sample_for_sample),
        cmocka_unit_test(lv2apply_gives_the_engines_samples),
    };
    return host_run_in_scratch_folder(tests, sizeof tests / sizeof *tests);
}
