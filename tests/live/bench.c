// Times the live callback beside the bare engine, with no audio device: what it adds on average,
// and its slowest calls against the time that a block lasts.
#include "live/clock.h"
#include "live/processor.h"
#include "support/signals.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

enum { SECONDS = 10, ROUNDS = 5, MAX_BLOCK = 8192 };

typedef enum { ENGINE, PLAYING, RECORDING, PATHS } Path;

typedef struct {
    TacetModelKind model;
    unsigned rate_hz;
    unsigned channels;
    size_t block;
} Case;

typedef struct {
    TacetDenoiser* denoiser;
    Processor* processor;
    Settings settings;
    Panel panel;
    Ring ring;
    float out[2 * TACET_MAX_CHANNELS][MAX_BLOCK];
} Subject;

static Subject* subject_new(const Case* test, Path path) {
    Subject* self = g_new0(Subject, 1);
    self->settings.controls = tacet_controls_default();
    self->settings.controls.values[TACET_MODEL] = (float)test->model;
    panel_init(&self->panel, &self->settings);
    self->panel.monitor = true;
    const ProcessorSetup setup = {&self->settings, &self->panel, test->rate_hz, test->channels,
                                  path == RECORDING ? &self->ring : NULL};
    const TacetSetup engine = {test->rate_hz, test->channels};
    const TacetStatus status =
        path == ENGINE ? settings_new_denoiser(&self->settings, &engine, &self->denoiser)
                       : processor_new(&setup, &self->processor);
    g_assert(status == TACET_OK);
    return self;
}

/// Lowers each block's time to this round's, if that is less. The engine is deterministic, so what
/// is left is the block's own cost, without the machine's interruptions.
static void time_round(const Case* test, Path path, const float* input, double* times,
                       size_t count) {
    g_autofree Subject* subject = subject_new(test, path);
    float* const out[] = {subject->out[0], subject->out[1]};
    for (size_t index = 0; index < count; ++index) {
        const float* const in[] = {input + index * test->block, input + index * test->block + 1};
        const double start = clock_seconds();
        if (path == ENGINE) {
            tacet_denoiser_process(subject->denoiser, in, out, test->block);
        } else {
            processor_run(subject->processor, in, out, 2, test->block);
        }
        const double spent = clock_seconds() - start;
        times[index] = times[index] > 0 ? MIN(times[index], spent) : spent;
        if (path == RECORDING) {
            ring_pop(&subject->ring, (float*)subject->out, test->block);
        }
    }
    tacet_denoiser_free(subject->denoiser);
    processor_free(subject->processor);
}

static int compare(const void* left, const void* right) {
    return (*(const double*)left > *(const double*)right) -
           (*(const double*)left < *(const double*)right);
}

static void report(const Case* test) {
    const size_t frames = (size_t)SECONDS * test->rate_hz;
    const size_t count = frames / test->block;
    const double period = (double)test->block / test->rate_hz;
    g_autofree float* speech = signal_speech(frames + 1, test->rate_hz, 1);
    g_autofree float* input = signal_with_noise(speech, frames + 1, 10, 2);
    g_autofree double* times = g_new0(double, PATHS* count);
    for (unsigned round = 0; round < ROUNDS * PATHS; ++round) {
        time_round(test, round % PATHS, input, times + round % PATHS * count, count);
    }
    printf("%-6s %6u %8u %5zu", tacet_control_info(TACET_MODEL)->choices[test->model],
           test->rate_hz, test->channels, test->block);
    for (Path path = 0; path < PATHS; ++path) {
        double total = 0;
        for (size_t index = 0; index < count; ++index) {
            total += times[path * count + index];
        }
        printf(" %9.3f", 100 * total / (double)count / period);
    }
    double* recording = times + RECORDING * count;
    qsort(recording, count, sizeof *recording, compare);
    printf(" %9.2f %9.2f\n", 100 * recording[count * 999 / 1000] / period,
           100 * recording[count - 1] / period);
}

int main(void) {
    static const Case cases[] = {
        {TACET_MODEL_VOICE, 48000, 1, 1},    {TACET_MODEL_VOICE, 48000, 1, 32},
        {TACET_MODEL_VOICE, 48000, 1, 64},   {TACET_MODEL_VOICE, 48000, 1, 128},
        {TACET_MODEL_VOICE, 48000, 1, 256},  {TACET_MODEL_VOICE, 48000, 1, 1024},
        {TACET_MODEL_VOICE, 48000, 1, 8192}, {TACET_MODEL_VOICE, 48000, 2, 256},
        {TACET_MODEL_VOICE, 16000, 1, 256},  {TACET_MODEL_VOICE, 44100, 1, 256},
        {TACET_MODEL_VOICE, 96000, 1, 256},  {TACET_MODEL_DEEP, 48000, 1, 32},
        {TACET_MODEL_DEEP, 48000, 1, 256},   {TACET_MODEL_MUSIC, 48000, 1, 256},
    };
    puts("Per cent of a block's length. The last two columns are the slowest calls, recording.\n"
         "model    rate channels block    engine   playing recording    99.9th     worst");
    for (size_t index = 0; index < G_N_ELEMENTS(cases); ++index) {
        report(&cases[index]);
    }
    return 0;
}
