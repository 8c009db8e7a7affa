/// Shows where a hop's time goes, and how the network's time follows its connections.
#include "base/denormals.h"
#include "denoiser_state.h"
#include "net/matmul.h"
#include "support/signals.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { HOP = REAL_SPEECH_RATE / TACET_HOPS_A_SECOND, CALLS = 192, ROUNDS = 30 };

/// A denoiser in mid-word, whose stages are run one at a time.
typedef struct {
    TacetDenoiser* denoiser;
    TacetAnalyser* analyser;
    TacetEstimator* estimator;
    const float* noisy;
    size_t played;
} Bench;

/// The model on one kernel with a share of its connections, without the guard.
typedef struct {
    Bench* bench;
    const TacetLayer* layers;
    const TacetMatmulKernel* kernel;
    TacetEffort effort;
} Network;

static const float* next_hop(Bench* bench) {
    return bench->noisy + HOP * (bench->played++ % CALLS);
}

static void whole_hop(void* context) {
    Bench* bench = context;
    float out[HOP];
    tacet_denoiser_process(bench->denoiser, (const float*[]){next_hop(bench)}, (float*[]){out},
                           HOP);
}

static const float* newest_end(const TacetDenoiser* self) {
    return self->channels[0].history + self->newest;
}

static void hum_search(void* context) {
    Bench* bench = context;
    TACET_ALIGNED float hum[TACET_HOP_ROOM];
    tacet_hum_estimate(bench->denoiser->hums, next_hop(bench), hum);
}

static void analysis(void* context) {
    const Bench* bench = context;
    TacetStft* stft = &bench->analyser->stft;
    tacet_stft_analyse(stft, newest_end(bench->denoiser), tacet_stft_bins(stft),
                       &bench->denoiser->channels[0].frame.now);
}

static void tracking(void* context) {
    const Bench* bench = context;
    bench->analyser->features->track(&bench->estimator->features, &bench->analyser->pitch_table,
                                     &bench->denoiser->channels[0].frame.now);
}

static void features(void* context) {
    const Bench* bench = context;
    const TacetFeatureInput audio = {newest_end(bench->denoiser),
                                     &bench->denoiser->channels[0].frame, NULL,
                                     bench->analyser->stft.stride};
    bench->analyser->features->write(&bench->estimator->features, &bench->analyser->stft, &audio,
                                     &bench->estimator->input);
}

static void forward(const Bench* bench, TacetRunner runner, TacetInference* inference) {
    runner.stride = tacet_model_stride(runner.shape, &bench->analyser->stft);
    bench->analyser->network->forward(&runner, &bench->estimator->input,
                                      &bench->analyser->workspace, &inference->state,
                                      &inference->output);
}

static void guarded_network(void* context) {
    const Bench* bench = context;
    forward(bench, tacet_guard_runner(bench->denoiser->guard, TACET_MAIN_SLOT),
            &bench->estimator->inference);
}

static void guarded_detector(void* context) {
    const Bench* bench = context;
    forward(bench, tacet_guard_runner(bench->denoiser->guard, TACET_DETECTOR_SLOT),
            &bench->denoiser->states[0].music.detector);
}

static void synthesis(void* context) {
    const Bench* bench = context;
    TacetDenoiser* self = bench->denoiser;
    TacetChannel* channel = &self->channels[0];
    self->filter->remove(&bench->analyser->stft, &channel->frame, &self->states[0].filter,
                         &self->scratch, channel->overlap, channel->filtered_out);
}

static bool run_layer(void* context, unsigned network, unsigned layer,
                      const TacetActivations* inputs, TacetActivations* sums) {
    const Network* self = context;
    self->kernel->run(&self->layers[network * TACET_LAYERS + layer],
                      tacet_network_level(self->effort, network), inputs, sums);
    return true;
}

static void bare_network(void* context) {
    Network* self = context;
    const TacetRunner runner = {self->bench->denoiser->model->shape, self->effort.networks, 1,
                                run_layer, self};
    forward(self->bench, runner, &self->bench->estimator->inference);
}

static void print_pruning(Bench* bench, TacetCpu cpu) {
    enum { SHARES = 3 };
    static TacetLayer layers[TACET_MAX_NETWORKS * TACET_LAYERS];
    const TacetModel* model = bench->denoiser->model;
    for (size_t i = 0; i < model->shape.networks * TACET_LAYERS; ++i) {
        const TacetStoredNetwork* stored = &model->networks[i / TACET_LAYERS];
        tacet_layer_load(&layers[i], &stored->layers[i % TACET_LAYERS],
                         &stored->rankings[i % TACET_LAYERS]);
    }
    Network networks[SHARES];
    Job jobs[SHARES];
    for (size_t i = 0; i < SHARES; ++i) {
        networks[i] = (Network){bench, layers, TACET_CHOOSE(tacet_matmul, cpu),
                                tacet_budget_effort(tacet_model_full_budget(model) >> i)};
        jobs[i] = (Job){bare_network, &networks[i]};
    }
    time_jobs(jobs, SHARES, ROUNDS, CALLS);
    for (size_t i = 0; i < SHARES; ++i) {
        printf("  unguarded, %3d%% kept   %6.0f  (%.0f%%)\n", 100 >> i,
               1e9 * jobs[i].seconds / bench->analyser->stft.stride,
               100 * jobs[i].seconds / jobs[0].seconds);
    }
}

static void print_stages(Bench* bench) {
    const unsigned stride = bench->analyser->stft.stride;
    const struct {
        const char* name;
        void (*run)(void* context);
        unsigned hops; ///< From one call to the next.
    } stages[] = {
        {"hum search", hum_search, 1},
        {"window and transform", analysis, 1},
        {"noise floor and pitch", tracking, 1},
        {"features", features, stride},
        {"network, guarded", guarded_network, stride},
        {"detector, guarded", guarded_detector, TACET_DETECTOR_HOPS},
        {"filter and inverse", synthesis, stride},
    };
    enum { STAGES = sizeof stages / sizeof *stages };
    Job jobs[STAGES + 1] = {[STAGES] = {whole_hop, bench}};
    for (size_t i = 0; i < STAGES; ++i) {
        jobs[i] = (Job){stages[i].run, bench};
    }
    time_jobs(jobs, STAGES + 1, ROUNDS, CALLS);
    double rest = jobs[STAGES].seconds;
    for (size_t i = 0; i < STAGES; ++i) {
        printf("  %-22s %6.0f\n", stages[i].name, 1e9 * jobs[i].seconds / stages[i].hops);
        rest -= jobs[i].seconds / stages[i].hops;
    }
    printf("  %-22s %6.0f\n  %-22s %6.0f\n", "the rest", 1e9 * rest, "whole hop",
           1e9 * jobs[STAGES].seconds);
}

static void time_model(TacetModelKind kind, TacetCpu cpu, const char* name, const float* noisy) {
    Bench bench = {.noisy = noisy};
    if (tacet_denoiser_new(&(TacetSetup){REAL_SPEECH_RATE, 1, .cpu = cpu}, &bench.denoiser)) {
        return;
    }
    tacet_denoiser_set(bench.denoiser, TACET_MODEL, (float)kind);
    tacet_denoiser_set(bench.denoiser, TACET_ECONOMY, 0);
    tacet_denoiser_set(bench.denoiser, TACET_KEEP_MUSIC, 0); // A short loop can pass for music.
    while (bench.played < CALLS) {
        whole_hop(&bench);
    }
    bench.analyser = &bench.denoiser->analysers[bench.denoiser->transform];
    bench.estimator = &bench.denoiser->states[0].estimator;
    puts(name);
    print_stages(&bench);
    print_pruning(&bench, cpu);
    tacet_denoiser_free(bench.denoiser);
}

/// Arguments pick the tables whose names contain them.
int main(int argc __attribute__((unused)), char** argv) {
    static const TacetModelKind kinds[] = {TACET_MODEL_VOICE, TACET_MODEL_DEEP, TACET_MODEL_FINE};
    float* speech = signal_real_speech(HOP * CALLS + TACET_HOP_ROOM);
    float* noisy = signal_with_noise(speech, HOP * CALLS + TACET_HOP_ROOM, 10, 0);
    tacet_flush_denormals();
    puts("Mean nanoseconds for each 5 ms hop, 48 kHz mono, with every connection on");
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; ++i) {
        for (TacetCpu cpu = TACET_CPU_AVX512; cpu >= TACET_CPU_BASELINE; --cpu) {
            char name[32];
            snprintf(name, sizeof name, "%s-%s", tacet_control_info(TACET_MODEL)->choices[kinds[i]],
                     cpu_name(cpu));
            if (is_picked(name, argv + 1)) {
                time_model(kinds[i], cpu, name, noisy);
            }
        }
    }
    free(speech);
    free(noisy);
    return 0;
}
