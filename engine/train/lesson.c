#include "train/lesson.h"

#include "net/ranking.h"
#include "train/backward.h"
#include "train/loss.h"
#include "train/meter_loss.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HOP = TACET_EXAMPLE_HOP,
    HOPS = TACET_EXAMPLE_HOPS,
    /// Hops whose tapes are still in the cache when their weights' gradient is taken.
    GRADIENT_HOPS = 24,
};

struct TacetLesson {
    TacetStft stft;
    TacetPitchTable pitch_table;
    TacetFeatures features;
    TacetNetworkMemory memory;
    TacetFrame frame;
    TacetBins scratch;
    TacetPass pass;
    TacetBackward backward;
    TacetLoss loss;
    TacetHopTape hops[1 + HOPS]; ///< The first stays zero: the hop before the example.
    TACET_ALIGNED float
        synthesis[TACET_MAX_FFT]; ///< The synthesis window, in its place in a frame.
    /// Both start with a lead, as the example does.
    float output[TACET_EXAMPLE_LEAD + TACET_EXAMPLE_SAMPLES + TACET_HOP_ROOM];
    float slope[TACET_EXAMPLE_LEAD + TACET_EXAMPLE_SAMPLES];
    TacetLayerTape* tapes; ///< [1 + HOPS][layers_a_hop]
    size_t layers_a_hop;
    TacetLayerTape* recording; ///< The running hop's tapes, or NULL.
    const TacetPupil* pupil;
    TacetEffort effort;
    TacetCpu cpu;
};

void tacet_pupil_set(TacetPupil* self, const TacetChainValues* values) {
    TacetModel* model = &self->model;
    for (size_t stage = 0; stage < model->stages; ++stage) {
        for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
            TacetStoredLayer* stored = &model->layers[stage][layer];
            tacet_layer_round(&values->layers[stage][layer], stored);
            tacet_rank_layer(stored, &model->rankings[stage][layer]);
            tacet_layer_load(&self->layers[stage][layer], stored, &model->rankings[stage][layer]);
        }
    }
}

static const TacetKept* kept_of(const TacetLesson* self, unsigned stage, unsigned layer) {
    return &self->pupil->model.rankings[stage][layer].kept[tacet_stage_level(self->effort, stage)];
}

static bool connect_and_record(void* lesson, unsigned stage, unsigned layer,
                               const TacetActivity* inputs, TacetActivity* sums) {
    TacetLesson* self = lesson;
    self->backward.connect->run(&self->pupil->layers[stage][layer], kept_of(self, stage, layer),
                                inputs, sums);
    if (self->recording) {
        TacetLayerTape* tape = &self->recording[stage * TACET_LAYERS + layer];
        tape->inputs = *inputs;
        if (layer + 1 < TACET_LAYERS) {
            tape->sums = *sums;
        }
        if (layer == 0 && stage > 0) {
            tape[-1].sums = self->pass.outputs;
        }
    }
    return true;
}

TacetLesson* tacet_lesson_new(unsigned stages, TacetCpu cpu) {
    TacetLesson* self = tacet_allocate(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->layers_a_hop = (size_t)stages * TACET_LAYERS;
    self->tapes = tacet_allocate((1 + HOPS) * self->layers_a_hop, sizeof *self->tapes);
    if (!self->tapes || !tacet_stft_init(&self->stft, TACET_TRAINING_RATE, cpu) ||
        !tacet_loss_init(&self->loss, cpu)) {
        tacet_lesson_free(self);
        return NULL;
    }
    tacet_pitch_table_init(&self->pitch_table, &self->stft);
    for (size_t half = 0; half < 2; ++half) {
        memcpy(self->synthesis + self->stft.fft.size - (2 - half) * HOP, self->stft.synthesis[half],
               HOP * sizeof(float));
    }
    self->pass.connect = connect_and_record;
    self->pass.weights = self;
    self->backward.connect = TACET_CHOOSE(tacet_connect, cpu);
    self->cpu = cpu;
    return self;
}

void tacet_lesson_free(TacetLesson* self) {
    if (self) {
        tacet_fft_destroy(&self->stft.fft);
        tacet_fft_destroy(&self->loss.fft);
        free(self->tapes);
        free(self);
    }
}

TacetProfiler tacet_lesson_profiler(TacetLesson* self) {
    return (TacetProfiler){&self->stft, TACET_CHOOSE(tacet_features, self->cpu), &self->scratch};
}

static TacetHopView view_of(const TacetLesson* self, size_t tape) {
    return (TacetHopView){&self->hops[tape], self->tapes + tape * self->layers_a_hop};
}

static void record_hop(TacetLesson* self, TacetHopTape* tape) {
    memcpy(tape->now[0], self->frame.now.re, sizeof tape->now[0]);
    memcpy(tape->now[1], self->frame.now.im, sizeof tape->now[1]);
    memcpy(tape->period_ago[0], self->frame.period_ago.re, sizeof tape->period_ago[0]);
    memcpy(tape->period_ago[1], self->frame.period_ago.im, sizeof tape->period_ago[1]);
    memcpy(tape->odds, self->memory.odds, sizeof tape->odds);
    memcpy(tape->tile_power, self->features.tile_power, sizeof tape->tile_power);
    self->recording[self->effort.stages * TACET_LAYERS - 1].sums = self->pass.outputs;
}

/// Leaves the cleaned example in `output`.
static void run_forward(TacetLesson* self, const TacetExample* example, bool record) {
    const TacetFilterKernels* filter = TACET_CHOOSE(tacet_filter, self->cpu);
    const TacetLimits limits = {example->floor, 1};
    const size_t bins = tacet_stft_bins(&self->stft);
    const float* noisy = example->samples + TACET_EXAMPLE_LEAD;
    float overlap[TACET_HOP_ROOM] = {0};
    memset(&self->features, 0, sizeof self->features);
    memset(&self->memory, 0, sizeof self->memory);
    self->pass.stages = self->effort.stages;
    for (size_t hop = 0; hop < HOPS; ++hop) {
        TacetHopTape* tape = &self->hops[hop + 1];
        const TacetScene scene = {1,
                                  {noisy + (hop + 1) * HOP},
                                  {&self->frame},
                                  example->has_profile ? &example->profile : NULL};
        tacet_stft_analyse(&self->stft, scene.ends[0], bins, &self->frame.now);
        memset(self->frame.now.re + example->bins, 0, (bins - example->bins) * sizeof(float));
        memset(self->frame.now.im + example->bins, 0, (bins - example->bins) * sizeof(float));
        TACET_CHOOSE(tacet_features, self->cpu)
            ->update(&self->features, &self->stft, &self->pitch_table, &scene,
                     &self->pass.features);
        self->recording = record ? view_of(self, hop + 1).layers : NULL;
        TACET_CHOOSE(tacet_network, self->cpu)
            ->forward(&self->pass, self->features.tile_power, &self->memory, &tape->verdict);
        if (record) {
            record_hop(self, tape);
        }
        const size_t start = TACET_EXAMPLE_LEAD + hop * HOP - HOP;
        filter->remove(&self->stft, &self->frame, &tape->verdict.gains, limits, &self->scratch,
                       overlap, self->output + start);
        filter->subtract(example->samples + start, self->output + start, HOP, self->output + start);
    }
}

/// The tapes have left the cache, and are read from last to first, which the processor does not
/// foresee.
static void prefetch(const void* start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch((const char*)start + offset, 1, 2);
    }
}

static void run_backward(TacetLesson* self, TacetChainValues* gradient) {
    TacetBackward* backward = &self->backward;
    const unsigned layers = self->effort.stages * TACET_LAYERS;
    backward->stages = self->effort.stages;
    memset(&backward->memory_slope, 0, sizeof backward->memory_slope);
    memset(gradient, 0, self->layers_a_hop * sizeof(TacetLayerValues));
    for (unsigned i = 0; i < layers; ++i) {
        const unsigned stage = i / TACET_LAYERS;
        const unsigned layer = i % TACET_LAYERS;
        tacet_layer_transpose(&self->pupil->layers[stage][layer], kept_of(self, stage, layer),
                              &backward->transposed[stage][layer]);
    }
    TacetFft* fft = &self->stft.fft;
    for (size_t hop = HOPS; hop-- > 0;) {
        const float* end = self->slope + TACET_EXAMPLE_LEAD + (hop + 1) * HOP;
        prefetch(view_of(self, hop).layers, layers * sizeof *self->tapes);
        prefetch(view_of(self, hop).hop, sizeof *self->hops);
        fft->run->forward(fft, end - fft->size, self->synthesis, TACET_BANDED_BINS, &self->scratch);
        self->scratch.re[0] *= 0.5F; // Synthesis counts every other bin twice.
        const TacetHopView now = view_of(self, hop + 1);
        TACET_CHOOSE(tacet_backward, self->cpu)
            ->run(backward, &self->scratch, now, view_of(self, hop));
        for (unsigned i = 0; hop % GRADIENT_HOPS == 0 && i < layers; ++i) {
            TACET_CHOOSE(tacet_gradient, self->cpu)
                ->add(now.layers + i, GRADIENT_HOPS, self->layers_a_hop,
                      &gradient->layers[i / TACET_LAYERS][i % TACET_LAYERS]);
        }
    }
    const unsigned last = self->effort.stages - 1;
    for (unsigned layer = 0; layer < TACET_LAYERS; ++layer) {
        tacet_gradient_prune(&gradient->layers[last][layer], &self->pupil->layers[last][layer],
                             kept_of(self, last, layer));
    }
}

_Static_assert(HOPS % GRADIENT_HOPS == 0, "every hop must be counted once");

double tacet_lesson_learn(TacetLesson* self, const TacetPupil* pupil, unsigned budget,
                          const TacetExample* example, TacetChainValues* gradient) {
    self->pupil = pupil;
    self->effort = tacet_budget_effort(budget);
    run_forward(self, example, gradient != NULL);
    float* slope = self->slope + TACET_EXAMPLE_LEAD;
    const double loss =
        TACET_CHOOSE(tacet_loss, self->cpu)
            ->judge(&self->loss, example, self->output + TACET_EXAMPLE_LEAD, slope) +
        tacet_judge_meters(example, &self->stft, self->hops + 1);
    if (gradient) {
        for (size_t i = 0; i < TACET_EXAMPLE_SAMPLES; ++i) {
            slope[i] = -slope[i];
        }
        self->backward.floor = example->floor;
        run_backward(self, gradient);
    }
    return loss;
}

double tacet_lesson_error_db(TacetLesson* self, const TacetPupil* pupil, unsigned budget,
                             const TacetExample* example) {
    self->pupil = pupil;
    self->effort = tacet_budget_effort(budget);
    run_forward(self, example, false);
    double error = 1e-9;
    double clean = 1e-9;
    for (size_t i = 0; i < TACET_EXAMPLE_SAMPLES - HOP; ++i) {
        const double miss = (double)(self->output[TACET_EXAMPLE_LEAD + i] - example->clean[i]);
        error += miss * miss;
        clean += (double)(example->clean[i] * example->clean[i]);
    }
    return 10 * log10(error / clean);
}
