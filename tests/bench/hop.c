/// Shows where a hop's time goes, and how the network's time follows its connections.
#include "base/denormals.h"
#include "denoiser_state.h"
#include "net/matmul.h"
#include "support/signals.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { HOP = REAL_SPEECH_RATE / TACET_HOPS_A_SECOND, CALLS = 200, ROUNDS = 60 };

/// A denoiser in mid-word, whose networks are run one at a time.
typedef struct {
    TacetDenoiser* denoiser;
    const float* noisy;
    size_t played;
} Bench;

/// The `voice` network on one kernel at one level of pruning, without the guard.
typedef struct {
    Bench* bench;
    const TacetLayer* layers;
    const TacetMatmulKernel* kernel;
    unsigned level;
} Network;

static void whole_hop(void* context) {
    Bench* bench = context;
    float out[HOP];
    const float* in = bench->noisy + HOP * (bench->played++ % CALLS);
    tacet_denoiser_process(bench->denoiser, &in, (float*[]){out}, HOP);
}

static const float* newest_end(const TacetDenoiser* self) {
    return self->channels[0].history + self->newest;
}

static void analysis(void* context) {
    TacetDenoiser* self = ((Bench*)context)->denoiser;
    tacet_stft_analyse(&self->stft, newest_end(self), tacet_stft_bins(&self->stft),
                       &self->channels[0].frame.now);
}

static void features(void* context) {
    TacetDenoiser* self = ((Bench*)context)->denoiser;
    const TacetScene scene = {1, {newest_end(self)}, {&self->channels[0].frame}};
    self->features->update(&self->listeners[0].features, &self->stft, &self->pitch_table, &scene,
                           &self->pass.features);
}

static void forward(TacetDenoiser* self, TacetPass* pass) {
    TacetListener* listener = &self->listeners[0];
    self->network->forward(pass, listener->features.tile_power, &listener->memory,
                           &listener->verdict);
}

static void guarded_network(void* context) {
    TacetDenoiser* self = ((Bench*)context)->denoiser;
    forward(self, &self->pass);
}

static void synthesis(void* context) {
    TacetDenoiser* self = ((Bench*)context)->denoiser;
    TacetChannel* channel = &self->channels[0];
    self->filter->remove(&self->stft, &channel->frame, &self->listeners[0].verdict.gains,
                         self->listeners[0].limits, &self->scratch, channel->overlap,
                         channel->removed);
}

static void two_transforms(void* context) {
    const TacetFft* fft = &((Bench*)context)->denoiser->stft.fft;
    fftwf_execute(fft->plan);
    fftwf_execute(fft->plan);
}

static bool run_layer(void* context, unsigned stage, unsigned layer, const TacetActivations* inputs,
                      TacetActivations* sums) {
    const Network* network = context;
    const TacetRanking* ranking = &network->bench->denoiser->models[0]->rankings[stage][layer];
    network->kernel->run(&network->layers[layer], &ranking->kept[network->level], inputs, sums);
    return true;
}

static void multiply_adds(void* context) {
    TacetPass* pass = &((Network*)context)->bench->denoiser->pass;
    for (unsigned layer = 0; layer < TACET_LAYERS; ++layer) {
        run_layer(context, 0, layer, &pass->features, &pass->outputs);
    }
}

static void bare_network(void* context) {
    TacetDenoiser* self = ((Network*)context)->bench->denoiser;
    const TacetConnect guarded = self->pass.connect;
    self->pass.connect = run_layer;
    self->pass.weights = context;
    forward(self, &self->pass);
    self->pass.connect = guarded;
    self->pass.weights = self->guard;
}

enum { ALL, HALF, QUARTER, NETWORKS };

/// Returns the time with every connection.
static double print_pruning(const char* name, void (*run)(void*), Network* networks) {
    Job jobs[NETWORKS];
    for (size_t index = 0; index < NETWORKS; ++index) {
        jobs[index] = (Job){run, &networks[index]};
    }
    time_jobs(jobs, NETWORKS, ROUNDS, CALLS);
    printf("  %-22s", name);
    for (size_t index = 0; index < NETWORKS; ++index) {
        printf(" %5.0f %3.0f%%", 1e9 * jobs[index].seconds,
               100 * jobs[index].seconds / jobs[ALL].seconds);
    }
    putchar('\n');
    return jobs[ALL].seconds;
}

static void print_stages(Bench* bench, double multiply_add_seconds) {
    static const char* const names[] = {"window and transform", "features and pitch",
                                        "network, guarded", "gains and inverse"};
    enum { NETWORKS = 4, WHOLE = NETWORKS, TRANSFORMS };
    Job jobs[] = {{analysis, bench},  {features, bench},  {guarded_network, bench},
                  {synthesis, bench}, {whole_hop, bench}, {two_transforms, bench}};
    time_jobs(jobs, sizeof jobs / sizeof *jobs, ROUNDS, CALLS);
    double rest = jobs[WHOLE].seconds;
    for (size_t stage = 0; stage < NETWORKS; ++stage) {
        printf("  %-22s %5.0f\n", names[stage], 1e9 * jobs[stage].seconds);
        rest -= jobs[stage].seconds;
    }
    printf("  %-22s %5.0f\n  %-22s %5.0f\n", "the rest", 1e9 * rest, "whole hop",
           1e9 * jobs[WHOLE].seconds);
    printf("  %-22s %5.0f  (two bare FFTs %.0f, multiply-adds %.0f)\n", "floor",
           1e9 * (jobs[TRANSFORMS].seconds + multiply_add_seconds), 1e9 * jobs[TRANSFORMS].seconds,
           1e9 * multiply_add_seconds);
}

static void time_cpu(TacetCpu cpu, const char* name, const float* noisy) {
    Bench bench = {.noisy = noisy};
    if (tacet_denoiser_new(&(TacetSetup){REAL_SPEECH_RATE, 1, .cpu = cpu}, &bench.denoiser)) {
        return;
    }
    tacet_denoiser_set(bench.denoiser, TACET_ECONOMY, 0);
    while (bench.played < CALLS) {
        whole_hop(&bench);
    }
    static TacetLayer layers[TACET_LAYERS];
    const TacetModel* model = bench.denoiser->models[0];
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        tacet_layer_load(&layers[layer], &model->layers[0][layer], &model->rankings[0][layer]);
    }
    const TacetMatmulKernel* kernel = TACET_CHOOSE(tacet_matmul, cpu);
    Network networks[NETWORKS] = {{&bench, layers, kernel, TACET_FULL_LEVEL},
                                  {&bench, layers, kernel, TACET_FULL_LEVEL / 2},
                                  {&bench, layers, kernel, TACET_FULL_LEVEL / 4}};
    printf("%-24s %10s %10s %10s\n", name, "all", "half", "quarter");
    const double whole = print_pruning("multiply-adds", multiply_adds, networks);
    print_pruning("with the neurons", bare_network, networks);
    print_stages(&bench, whole);
    tacet_denoiser_free(bench.denoiser);
}

int main(void) {
    float* speech = signal_real_speech(HOP * CALLS);
    float* noisy = signal_with_noise(speech, HOP * CALLS, 10, 0);
    tacet_flush_denormals();
    puts("Nanoseconds for each 5 ms hop of `voice`, 48 kHz mono, with every connection on");
    time_cpu(TACET_CPU_AVX512, "AVX-512", noisy);
    time_cpu(TACET_CPU_AVX2, "AVX2", noisy);
    time_cpu(TACET_CPU_BASELINE, "baseline", noisy);
    free(speech);
    free(noisy);
    return 0;
}
