#include "deadlines.h"

#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 48000, HOP = RATE / 200, REPEATS = 5, STARTS = 30, CHANGE_HOPS = 40 };

/// The first hop readies the weights, and is timed with the start.
static double worst_block(Playback playback, size_t block) {
    playback.block = block;
    double* seconds = calloc(playback.frames / block, sizeof *seconds);
    if (!seconds) {
        abort();
    }
    for (unsigned repeat = 0; repeat < REPEATS; ++repeat) {
        time_blocks(&playback, seconds);
    }
    double worst = 0;
    for (size_t i = HOP / block + 1; i < playback.frames / block; ++i) {
        worst = fmax(worst, seconds[i]);
    }
    free(seconds);
    return worst;
}

static void print_blocks(const char* name, const Playback* playback) {
    printf("%-20s", name);
    for (size_t block = 32; block <= 64; block *= 2) {
        const double seconds = worst_block(*playback, block);
        printf("  worst %zu frames %4.0f us (%4.1f%%)", block, 1e6 * seconds,
               100 * seconds * RATE / (double)block);
    }
    putchar('\n');
}

static double time_hop(TacetDenoiser* denoiser, const float* samples) {
    float out[HOP];
    const double began = wall_seconds();
    tacet_denoiser_process(denoiser, &samples, (float*[]){out}, HOP);
    return wall_seconds() - began;
}

/// Times tacet_denoiser_new, the first hop, and the worst hop of a change back from `music`.
static void print_start(const char* name, const Playback* playback) {
    enum { NEW, FIRST_HOP, CHANGE, TIMES = CHANGE + CHANGE_HOPS };
    double least[TIMES];
    for (unsigned start = 0; start < STARTS; ++start) {
        double seconds[TIMES];
        TacetDenoiser* denoiser = NULL;
        const double began = wall_seconds();
        if (tacet_denoiser_new(&playback->setup, &denoiser) != TACET_OK) {
            abort();
        }
        tacet_denoiser_set_all(denoiser, &playback->controls);
        seconds[NEW] = wall_seconds() - began;
        seconds[FIRST_HOP] = time_hop(denoiser, playback->samples);
        tacet_denoiser_set(denoiser, TACET_MODEL, TACET_MODEL_MUSIC);
        for (size_t hop = 0; hop < CHANGE_HOPS; ++hop) {
            time_hop(denoiser, playback->samples + hop * HOP);
        }
        tacet_denoiser_set_all(denoiser, &playback->controls);
        for (size_t hop = 0; hop < CHANGE_HOPS; ++hop) {
            seconds[CHANGE + hop] = time_hop(denoiser, playback->samples + hop * HOP);
        }
        tacet_denoiser_free(denoiser);
        for (size_t i = 0; i < TIMES; ++i) {
            least[i] = start == 0 ? seconds[i] : fmin(least[i], seconds[i]);
        }
    }
    for (size_t i = CHANGE; i < TIMES; ++i) {
        least[CHANGE] = fmax(least[CHANGE], least[i]);
    }
    printf("%-20s  new %5.0f us, first hop %4.0f us, worst hop of a change to it %4.0f us\n", name,
           1e6 * least[NEW], 1e6 * least[FIRST_HOP], 1e6 * least[CHANGE]);
}

static bool is_supported(TacetCpu cpu) {
    TacetDenoiser* denoiser = NULL;
    const TacetStatus status = tacet_denoiser_new(&(TacetSetup){RATE, 1, .cpu = cpu}, &denoiser);
    tacet_denoiser_free(denoiser);
    return status == TACET_OK;
}

void print_deadlines(const float* noisy, size_t frames, char** filters) {
    static const TacetModelKind kinds[] = {TACET_MODEL_VOICE, TACET_MODEL_DEEP, TACET_MODEL_FINE};
    static const TacetCpu cpus[] = {TACET_CPU_AVX2, TACET_CPU_AVX512, TACET_CPU_BASELINE};
    enum { CPUS = sizeof cpus / sizeof *cpus, ROWS = CPUS * sizeof kinds / sizeof *kinds };
    for (size_t row = 0; row < 2 * (size_t)ROWS; ++row) {
        const TacetModelKind kind = kinds[row % ROWS / CPUS];
        const TacetCpu cpu = cpus[row % CPUS];
        char name[32];
        snprintf(name, sizeof name, "%s-%s-%s", row < ROWS ? "worst" : "start",
                 tacet_control_info(TACET_MODEL)->choices[kind], cpu_name(cpu));
        if (is_picked(name, filters) && is_supported(cpu)) {
            Playback playback = {{RATE, 1, .cpu = cpu}, tacet_controls_default(), noisy, frames};
            playback.controls.values[TACET_MODEL] = (float)kind;
            (row < ROWS ? print_blocks : print_start)(name, &playback);
        }
    }
}
