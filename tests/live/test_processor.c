#include "live/processor.h"
#include "support/signals.h"
#include "support/unit.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 48000, FRAMES = RATE, FADE = RATE / 50, MAX_BLOCK = 1500 };

typedef struct {
    Settings settings;
    Panel panel;
    Ring* ring;
    Processor* processor;
    float* in[2];
    float* out[2];
} Fixture;

static void start(Fixture* self, unsigned channels, double seconds) {
    processor_free(self->processor);
    const ProcessorSetup setup = {&self->settings, &self->panel, RATE,
                                  channels,        self->ring,   seconds};
    assert_int_equal(processor_new(&setup, &self->processor), TACET_OK);
}

static void run(Fixture* self, unsigned outputs) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t done = 0; done < FRAMES;) {
        const size_t wanted = (size_t)g_rand_int_range(random, 0, MAX_BLOCK);
        const size_t count = MIN(wanted, FRAMES - done);
        processor_run(self->processor,
                      (const float* const[]){self->in[0] + done, self->in[1] + done},
                      (float* const[]){self->out[0] + done, self->out[1] + done}, outputs, count);
        done += count;
    }
}

static int set_up(void** state) {
    Fixture* self = *state = g_new0(Fixture, 1);
    self->settings.controls = tacet_controls_default();
    panel_init(&self->panel, &self->settings);
    self->panel.monitor = true;
    self->ring = g_new0(Ring, 1);
    g_autofree float* speech = signal_speech(FRAMES, RATE, 1);
    for (unsigned channel = 0; channel < 2; ++channel) {
        self->in[channel] = signal_with_noise(speech, FRAMES, 10, channel);
        self->out[channel] = signal_new(FRAMES);
    }
    return 0;
}

static int tear_down(void** state) {
    Fixture* self = *state;
    processor_free(self->processor);
    for (unsigned channel = 0; channel < 2; ++channel) {
        free(self->in[channel]);
        free(self->out[channel]);
    }
    g_free(self->ring);
    g_free(self);
    return 0;
}

/// Returns what the engine itself makes of the first channel, and sets its latency.
static float* engine_output(const Fixture* self, size_t* latency) {
    TacetDenoiser* denoiser = NULL;
    assert_int_equal(tacet_denoiser_new(&(TacetSetup){RATE, 1}, &denoiser), TACET_OK);
    float* out = signal_new(FRAMES);
    tacet_denoiser_process(denoiser, (const float* const[]){self->in[0]}, &out, FRAMES);
    *latency = tacet_denoiser_latency(denoiser);
    tacet_denoiser_free(denoiser);
    return out;
}

static void assert_recording(Fixture* self, const float* clean, size_t latency, size_t count) {
    g_autofree float* frames = g_new(float, 2 * FRAMES);
    assert_int_equal(ring_pop(self->ring, frames, FRAMES), count);
    for (size_t index = 0; index < count; ++index) {
        assert_true(frames[2 * index] == clean[index + latency]);
        assert_true(frames[2 * index + 1] == self->in[0][index]);
    }
}

static void it_plays_and_records_the_engines_own_samples(void** state) {
    Fixture* self = *state;
    size_t latency = 0;
    g_autofree float* clean = engine_output(self, &latency);
    start(self, 1, 0.5);
    run(self, 2);
    for (unsigned output = 0; output < 2; ++output) {
        assert_memory_equal(self->out[output] + FADE, clean + FADE,
                            (FRAMES - FADE) * sizeof(float));
    }
    assert_recording(self, clean, latency, RATE / 2);
}

static void listen_reaches_the_ears_and_not_the_recording(void** state) {
    Fixture* self = *state;
    size_t latency = 0;
    g_autofree float* clean = engine_output(self, &latency);
    start(self, 1, 0);
    panel_set(&self->panel, TACET_LISTEN, 1);
    run(self, 1);
    for (size_t index = FADE; index < FRAMES; ++index) {
        assert_at_most(fabsf(self->out[0][index] + clean[index] - self->in[0][index - latency]),
                       1e-6);
    }
    assert_recording(self, clean, latency, FRAMES - latency);
}

static void muting_fades_to_silence(void** state) {
    Fixture* self = *state;
    for (size_t index = 0; index < FRAMES; ++index) {
        self->in[0][index] = 0.5F;
    }
    panel_set(&self->panel, TACET_REDUCTION, 0);
    start(self, 1, 0);
    run(self, 1);
    assert_between(self->panel.input_db, -6.1, -5.9);
    self->panel.monitor = false;
    run(self, 1);
    assert_at_least(self->out[0][0], 0.49);
    for (size_t index = 1; index < FRAMES; ++index) {
        assert_between(self->out[0][index - 1] - self->out[0][index], -1e-4, 0.005);
    }
    assert_true(self->out[0][FADE] == 0);
}

static void stereo_into_one_output_is_the_mean(void** state) {
    Fixture* self = *state;
    panel_set(&self->panel, TACET_REDUCTION, 0);
    start(self, 2, 0);
    run(self, 1);
    const size_t latency = (size_t)self->panel.meters[TACET_METER_LATENCY];
    for (size_t index = FADE; index < FRAMES; ++index) {
        const float mean = (self->in[0][index - latency] + self->in[1][index - latency]) / 2;
        assert_at_most(fabsf(self->out[0][index] - mean), 1e-5);
    }
}

static void wild_samples_reach_neither_meters_nor_recording(void** state) {
    Fixture* self = *state;
    self->in[0][1000] = NAN;
    self->in[0][2000] = -INFINITY;
    start(self, 1, 0);
    run(self, 1);
    assert_between(self->panel.input_db, -60, 0);
    g_autofree float* frames = g_new(float, 2 * FRAMES);
    const size_t count = ring_pop(self->ring, frames, FRAMES);
    assert_between(signal_level_db(frames, 2 * count), -60, 0);
}

static void a_recording_stays_whole_and_aligned_when_the_latency_changes(void** state) {
    static const TacetModelKind models[] = {TACET_MODEL_VOICE, TACET_MODEL_FINE, TACET_MODEL_VOICE};
    Fixture* self = *state;
    panel_set(&self->panel, TACET_REDUCTION, 0);
    start(self, 1, 0);
    for (size_t index = 0; index < G_N_ELEMENTS(models); ++index) {
        panel_set(&self->panel, TACET_MODEL, (float)models[index]);
        const size_t stated = (size_t)lround(panel_engine_ms(&self->panel) * RATE / 1000);
        run(self, 1);
        assert_memory_equal(self->out[0] + FRAMES / 2, self->in[0] + FRAMES / 2 - stated,
                            FRAMES / 2 * sizeof(float));
        assert_int_equal(self->panel.frames, (index + 1) * FRAMES - stated);
    }
    g_autofree float* frames = g_new(float, 2 * G_N_ELEMENTS(models) * FRAMES);
    const size_t count = ring_pop(self->ring, frames, G_N_ELEMENTS(models) * FRAMES);
    assert_int_equal(count, self->panel.frames);
    for (size_t index = 0; index < count; ++index) {
        const bool is_near_change = (index + RATE / 10) % FRAMES < RATE / 5;
        assert_true(frames[2 * index + 1] == self->in[0][index % FRAMES]);
        assert_true(is_near_change || frames[2 * index] == frames[2 * index + 1]);
    }
}

static void a_change_of_latency_leaves_no_click_in_a_recording(void** state) {
    Fixture* self = *state;
    for (size_t index = 0; index < FRAMES; ++index) {
        self->in[0][index] = 0.5F * cosf((float)(2 * G_PI * 60 * (double)index / RATE));
    }
    panel_set(&self->panel, TACET_REDUCTION, 0);
    start(self, 1, 0);
    g_autofree float* frames = g_new(float, 2 * 2 * FRAMES);
    float last = 0.5F;
    for (unsigned change = 0; change < 4; ++change) {
        panel_set(&self->panel, TACET_MODEL, change % 2 ? TACET_MODEL_VOICE : TACET_MODEL_FINE);
        run(self, 1);
        const size_t count = ring_pop(self->ring, frames, 2 * FRAMES);
        for (size_t index = 0; index < count; ++index) {
            assert_at_most(fabsf(frames[2 * index] - last), 0.01);
            last = frames[2 * index];
        }
    }
}

static void a_virtual_microphone_cannot_be_set_to_listen(void** state) {
    Fixture* self = *state;
    self->panel.is_virtual = true;
    panel_set(&self->panel, TACET_LISTEN, 1);
    assert_true(self->panel.controls[TACET_LISTEN] == 0);
}

static void audio_from_an_unverified_source_is_not_played(void** state) {
    Fixture* self = *state;
    self->panel.is_unverified = true;
    start(self, 1, 0);
    run(self, 1);
    for (size_t index = 0; index < FRAMES; ++index) {
        assert_true(self->out[0][index] == 0);
    }
}

static void a_learned_profile_outlives_the_processor(void** state) {
    Fixture* self = *state;
    start(self, 1, 0);
    run(self, 1);
    g_autofree float* without = g_memdup2(self->out[0], FRAMES * sizeof(float));
    for (int is_on = 1; is_on >= 0; --is_on) {
        panel_set(&self->panel, TACET_LEARN, (float)is_on);
        run(self, 1);
    }
    assert_int_equal(self->panel.profiles_learned, 1);
    start(self, 1, 0);
    run(self, 1);
    g_autofree float* restored = g_memdup2(self->out[0], FRAMES * sizeof(float));

    self->settings.profiles = self->panel.learned;
    self->panel.learned.count = 0;
    start(self, 1, 0);
    run(self, 1);
    assert_memory_equal(restored, self->out[0], FRAMES * sizeof(float));
    assert_memory_not_equal(restored, without, FRAMES * sizeof(float));
}

int main(void) {
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(it_plays_and_records_the_engines_own_samples),
        FIXTURE_TEST(listen_reaches_the_ears_and_not_the_recording),
        FIXTURE_TEST(muting_fades_to_silence),
        FIXTURE_TEST(stereo_into_one_output_is_the_mean),
        FIXTURE_TEST(wild_samples_reach_neither_meters_nor_recording),
        FIXTURE_TEST(a_recording_stays_whole_and_aligned_when_the_latency_changes),
        FIXTURE_TEST(a_change_of_latency_leaves_no_click_in_a_recording),
        FIXTURE_TEST(a_virtual_microphone_cannot_be_set_to_listen),
        FIXTURE_TEST(audio_from_an_unverified_source_is_not_played),
        FIXTURE_TEST(a_learned_profile_outlives_the_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
