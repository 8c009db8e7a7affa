// The three threads of a recording, with no device: the callback, the recorder, and the keys and
// display. Meant to run under ThreadSanitizer too.
#include "live/display.h"
#include "live/keys.h"
#include "live/processor.h"
#include "live/recorder.h"
#include "support/signals.h"
#include "support/unit.h"

#include <glib/gstdio.h>
#include <sndfile.h>
#include <sys/resource.h>

enum { RATE = 16000, FRAMES = 2 * RATE, BLOCK = 160 };

typedef struct {
    char* folder;
    char* path;
    Ring* ring;
    Panel panel;
    Processor* processor;
    float* input;
    atomic_bool has_ended;
} Fixture;

static int set_up(void** state) {
    Fixture* self = *state = g_new0(Fixture, 1);
    const Settings settings = {.controls = tacet_controls_default()};
    self->folder = g_dir_make_tmp("tacet-XXXXXX", NULL);
    self->path = g_build_filename(self->folder, "raw.wav", NULL);
    self->ring = g_new0(Ring, 1);
    self->input = signal_speech(FRAMES, RATE, 1);
    panel_init(&self->panel, &settings);
    const ProcessorSetup setup = {&settings, &self->panel, RATE, 1, self->ring};
    return processor_new(&setup, &self->processor) != TACET_OK;
}

static int tear_down(void** state) {
    Fixture* self = *state;
    processor_free(self->processor);
    g_remove(self->path);
    g_remove(self->folder);
    g_free(self->path);
    g_free(self->folder);
    g_free(self->ring);
    g_free(self->input);
    g_free(self);
    return 0;
}

static void* run_callbacks(void* data) {
    Fixture* self = data;
    float out[BLOCK];
    for (size_t done = 0; done < FRAMES; done += BLOCK) {
        processor_run(self->processor, (const float* const[]){self->input + done},
                      (float* const[]){out}, 1, BLOCK);
        g_usleep(100);
    }
    self->has_ended = true;
    return NULL;
}

static Recorder* start(Fixture* self, GError** error) {
    const Recording recording = {{[TRACK_RAW] = self->path}, SF_FORMAT_FLOAT};
    return recorder_start(&recording, self->ring, RATE, error);
}

static void only_released_frames_are_recorded_whatever_the_keys_do(void** state) {
    Fixture* self = *state;
    Recorder* recorder = start(self, NULL);
    GThread* callback = g_thread_new("callback", run_callbacks, self);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t press = 0; !self->has_ended; ++press) {
        keys_press(&self->panel, &"+mln-bk]p"[press % 9], 1);
        display_draw(&self->panel, g_string_truncate(text, 0));
        const uint64_t written = self->ring->written;
        recorder_release(recorder, MIN(written, RATE));
        g_usleep(1000);
    }
    g_thread_join(callback);
    recorder_release(recorder, RATE);
    recorder_finish(recorder);
    assert_true(recorder_free(recorder, NULL));

    SF_INFO info = {0};
    SNDFILE* file = sf_open(self->path, SFM_READ, &info);
    static float kept[FRAMES];
    assert_int_equal(sf_readf_float(file, kept, FRAMES), RATE);
    sf_close(file);
    assert_memory_equal(kept, self->input, RATE * sizeof(float));
}

static void a_lack_of_descriptors_is_an_error(void** state) {
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}), 0);
    g_autoptr(GError) error = NULL;
    const Recorder* recorder = start(*state, &error);
    setrlimit(RLIMIT_NOFILE, &usual);
    assert_true(!recorder && error);
}

int main(void) {
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(only_released_frames_are_recorded_whatever_the_keys_do),
        FIXTURE_TEST(a_lack_of_descriptors_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
