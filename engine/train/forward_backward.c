#include "train/forward_backward.h"

#include "dsp/samples.h"
#include "net/estimator.h"
#include "net/ranking.h"
#include "train/backward.h"
#include "train/loss.h"
#include "train/meter_loss.h"

#include <string.h>

enum {
    HOP = TACET_EXAMPLE_HOP,
    HOPS = TACET_EXAMPLE_HOPS,
    /// A zeroed run before the first, and room to fetch ahead after the last.
    TAPE_RUNS = HOPS + 2,
};

typedef struct {
    TacetRecord inputs[TAPE_RUNS];
    TacetRecord sums[TAPE_RUNS];
    float inverse_rms[TAPE_RUNS][TACET_TILES];
} LayerRoom;

struct TacetForwardBackward {
    TacetAnalyser analysers[TACET_TRANSFORMS];
    TACET_ALIGNED float synthesis[TACET_TRANSFORMS][TACET_MAX_FFT];
    TacetEstimator estimator;
    TacetFrame frame;
    TacetBins scratch;
    TacetBackward backward;
    TacetLoss loss;
    TacetLayerValues later_gradient[TACET_LAYERS];
    TacetFrameTape frames[1 + HOPS];
    /// Both start with a lead, as the example does.
    float output[TACET_EXAMPLE_LEAD + TACET_EXAMPLE_SAMPLES + TACET_HOP_ROOM];
    float sample_gradient[TACET_EXAMPLE_LEAD + TACET_EXAMPLE_SAMPLES];
    const TacetTrainingModel* model;
    const TacetAnalyser* analyser;
    TacetEffort effort;
    size_t frame_count;
    bool is_recording;
    TacetCpu cpu;
    LayerRoom layers[];
};

void tacet_training_model_set(TacetTrainingModel* self, size_t index,
                              const TacetLayerValues* values) {
    TacetStoredNetwork* network = &self->model->networks[index / TACET_LAYERS];
    const size_t layer = index % TACET_LAYERS;
    tacet_layer_round(values, &network->layers[layer]);
    tacet_rank_layer(&network->layers[layer], &network->rankings[layer]);
    tacet_layer_load(&self->layers[index / TACET_LAYERS][layer], &network->layers[layer],
                     &network->rankings[layer]);
}

TacetBudgets tacet_fixed_budgets(unsigned budget) {
    TacetBudgets budgets;
    for (size_t span = 0; span < TACET_BUDGET_SPANS; ++span) {
        budgets.at[span] = budget;
    }
    return budgets;
}

/// Where a network's run in this frame goes on its tapes.
static size_t run_index(const TacetForwardBackward* self, unsigned network, size_t frame) {
    const TacetRunner* runner = &self->backward.runner;
    return network > 0 && runner->shape.topology == TACET_RESIDUAL
               ? frame / tacet_inner_frames(runner)
               : frame;
}

static void record(const TacetForwardBackward* self, const TacetActivations* values,
                   TacetRecord* out) {
    for (size_t offset = 0; offset < sizeof *out; offset += 64) {
        __builtin_prefetch((const char*)(out + 1) + offset, 1, 2);
    }
    TACET_CHOOSE(tacet_gradient, self->cpu)->record(values, out);
}

static bool matmul_and_record(void* context, unsigned network, unsigned layer,
                              const TacetActivations* inputs, TacetActivations* sums) {
    TacetForwardBackward* self = context;
    TACET_CHOOSE(tacet_matmul, self->cpu)
        ->run(&self->model->layers[network][layer], tacet_network_level(self->effort, network),
              inputs, sums);
    if (!self->is_recording) {
        return true;
    }
    TacetLayerTape* tape = &self->backward.layers[network][layer];
    const bool is_cascade = self->model->model->shape.topology == TACET_CASCADE;
    const bool is_linear = layer + 1 == TACET_LAYERS || (!is_cascade && network + layer == 0);
    const size_t run = run_index(self, network, self->frame_count);
    record(self, inputs, &tape->inputs[run]);
    if (!is_linear || (is_cascade && network + 1 < self->effort.networks)) {
        record(self, sums, &tape->sums[run]);
    }
    memcpy(tape->inverse_rms[run], self->analyser->workspace.inverse_rms,
           sizeof *tape->inverse_rms);
    return true;
}

static bool init_transform(TacetForwardBackward* self, TacetTransform transform) {
    const TacetStft* stft = &self->analysers[transform].stft;
    if (!tacet_analyser_init(&self->analysers[transform], transform, TACET_TRAINING_RATE,
                             self->cpu)) {
        return false;
    }
    for (size_t half = 0; half < 2; ++half) {
        memcpy(self->synthesis[transform] + stft->fft.size - (2 - half) * stft->step,
               stft->synthesis[half], stft->step * sizeof(float));
    }
    return true;
}

TacetForwardBackward* tacet_forward_backward_new(TacetShape shape, TacetCpu cpu) {
    const size_t layers = (size_t)shape.networks * TACET_LAYERS;
    TacetForwardBackward* self = tacet_allocate(1, sizeof *self + layers * sizeof *self->layers);
    if (!self) {
        return NULL;
    }
    self->cpu = cpu;
    if (!init_transform(self, TACET_SHORT_TRANSFORM) ||
        !init_transform(self, TACET_LONG_TRANSFORM) || !tacet_loss_init(&self->loss, cpu)) {
        tacet_forward_backward_free(self);
        return NULL;
    }
    for (size_t i = 0; i < layers; ++i) {
        LayerRoom* room = &self->layers[i];
        self->backward.layers[i / TACET_LAYERS][i % TACET_LAYERS] =
            (TacetLayerTape){room->inputs + 1, room->sums + 1, room->inverse_rms + 1};
    }
    self->backward.frames = self->frames + 1;
    return self;
}

void tacet_forward_backward_free(TacetForwardBackward* self) {
    if (self) {
        for (size_t transform = 0; transform < TACET_TRANSFORMS; ++transform) {
            tacet_fft_destroy(&self->analysers[transform].stft.fft);
        }
        tacet_fft_destroy(&self->loss.fft);
        tacet_free(self);
    }
}

TacetProfiler tacet_forward_backward_profiler(TacetForwardBackward* self,
                                              TacetTransform transform) {
    TacetAnalyser* analyser = &self->analysers[transform];
    return (TacetProfiler){transform, &analyser->stft, analyser->features, &self->scratch};
}

static void record_frame(TacetForwardBackward* self, size_t hop) {
    TacetFrameTape* tape = &self->frames[++self->frame_count];
    const TacetEstimator* estimator = &self->estimator;
    tape->hop = hop;
    tape->output = estimator->inference.output;
    if (self->is_recording) {
        tape->outputs = self->analyser->workspace.outputs;
        memcpy(tape->now[0], self->frame.now.re, sizeof tape->now[0]);
        memcpy(tape->now[1], self->frame.now.im, sizeof tape->now[1]);
        memcpy(tape->period_ago[0], self->frame.period_ago.re, sizeof tape->period_ago[0]);
        memcpy(tape->period_ago[1], self->frame.period_ago.im, sizeof tape->period_ago[1]);
        memcpy(tape->logits, estimator->inference.state.logits, sizeof tape->logits);
        memcpy(tape->tile_power, estimator->input.tile_power, sizeof tape->tile_power);
    }
}

static void synthesise(TacetForwardBackward* self, const TacetExample* example, size_t hop,
                       float* overlap) {
    TacetStft* stft = &self->analysers[example->transform].stft;
    const TacetFilterKernels* kernels = TACET_CHOOSE(tacet_filter, self->cpu);
    const size_t start = TACET_EXAMPLE_LEAD + (hop + 1) * HOP - 2 * stft->step;
    TacetFilter filter;
    kernels->design(&self->estimator.inference.output.gains, example->limits, &filter);
    kernels->remove(stft, &self->frame, &filter, &self->scratch, overlap, self->output + start);
    TACET_CHOOSE(tacet_samples, self->cpu)
        ->add(example->samples + start, self->output + start, -1, stft->step, self->output + start);
}

/// The record before a network's first run holds its integrators, which start empty.
static void change_budget(TacetForwardBackward* self, unsigned budget) {
    self->effort = tacet_budget_effort(budget);
    TacetBackward* backward = &self->backward;
    for (unsigned network = backward->runner.networks; network < self->effort.networks; ++network) {
        for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
            TacetRecord* first = backward->layers[network][layer].inputs +
                                 run_index(self, network, self->frame_count);
            first[-1] = (TacetRecord){0};
        }
    }
    backward->runner.networks = self->effort.networks;
}

static void run_forward(TacetForwardBackward* self, const TacetTrainingModel* model,
                        TacetBudgets budgets, const TacetExample* example) {
    TacetAnalyser* analyser = &self->analysers[example->transform];
    TacetStft* stft = &analyser->stft;
    const TacetShape shape = model->model->shape;
    self->model = model;
    self->analyser = analyser;
    self->frame_count = 0;
    self->backward.runner =
        (TacetRunner){shape, 0, tacet_model_stride(shape, stft), matmul_and_record, self};
    memset(&self->estimator, 0, sizeof self->estimator);
    memset(&self->frame, 0, sizeof self->frame);
    memset(&self->scratch, 0, sizeof self->scratch);
    const size_t empty_bytes = (tacet_stft_bins(stft) - example->bins) * sizeof(float);
    float overlap[TACET_STEP_ROOM] = {0};
    for (size_t index = 0; index < HOPS; ++index) {
        change_budget(self, budgets.at[index / TACET_BUDGET_HOPS]);
        const float* end = example->samples + TACET_EXAMPLE_LEAD + (index + 1) * HOP;
        // The mixer leaves no hop without some noise.
        const TacetHop hop = {
            {end, &self->frame, example->has_profile ? &example->profile : NULL, stft->stride},
            true,
            (index + 1) % stft->stride == 0};
        tacet_stft_analyse(stft, end, tacet_stft_bins(stft), &self->frame.now);
        memset(self->frame.now.re + example->bins, 0, empty_bytes);
        memset(self->frame.now.im + example->bins, 0, empty_bytes);
        if (tacet_estimator_step(&self->estimator, analyser, &hop, &self->backward.runner)) {
            record_frame(self, index);
        }
        if (hop.ends_frame && shape.purpose != TACET_DETECTS_MUSIC) {
            synthesise(self, example, index, overlap);
        }
    }
}

/// Goes back through frames that had one budget.
static void backward_stretch(TacetForwardBackward* self, TacetEffort effort, size_t start,
                             size_t end) {
    TacetBackward* backward = &self->backward;
    const TacetTrainingModel* model = self->model;
    backward->runner.networks = effort.networks;
    memset(backward->carried.integrators + effort.networks, 0,
           (TACET_MAX_NETWORKS - effort.networks) * sizeof *backward->carried.integrators);
    for (unsigned network = 0; network < effort.networks; ++network) {
        for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
            tacet_layer_transpose(&model->layers[network][layer],
                                  tacet_network_level(effort, network),
                                  &backward->transposed[network][layer]);
        }
    }
    TacetLayerValues* last = backward->gradient + (size_t)(effort.networks - 1) * TACET_LAYERS;
    memcpy(self->later_gradient, last, sizeof self->later_gradient);
    while (end > start) {
        const size_t count = (end - start - 1) % TACET_BLOCK_FRAMES + 1;
        end -= count;
        TACET_CHOOSE(tacet_backward, self->cpu)->run(backward, end, count);
    }
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        tacet_gradient_prune(&last[layer], &self->later_gradient[layer],
                             &model->layers[effort.networks - 1][layer].ranking, effort.level);
    }
}

static void run_backward(TacetForwardBackward* self, TacetBudgets budgets,
                         TacetLayerValues* gradient) {
    TacetBackward* backward = &self->backward;
    memset(&backward->carried, 0, sizeof backward->carried);
    memset(gradient, 0, (size_t)backward->runner.shape.networks * TACET_LAYERS * sizeof *gradient);
    backward->gradient = gradient;
    size_t end = self->frame_count;
    for (size_t span = TACET_BUDGET_SPANS; span-- > 0;) {
        if (span == 0 || budgets.at[span - 1] != budgets.at[span]) {
            const size_t start = span * TACET_BUDGET_HOPS / backward->runner.stride;
            backward_stretch(self, tacet_budget_effort(budgets.at[span]), start, end);
            end = start;
        }
    }
}

double tacet_forward_backward_run(TacetForwardBackward* self, const TacetTrainingModel* model,
                                  TacetBudgets budgets, const TacetExample* example,
                                  TacetLayerValues* gradient) {
    self->is_recording = gradient != NULL;
    run_forward(self, model, budgets, example);
    TacetBackward* backward = &self->backward;
    backward->limits = example->limits;
    backward->stft = &self->analysers[example->transform].stft;
    backward->synthesis = self->synthesis[example->transform];
    backward->sample_gradient = NULL;
    double loss = 0;
    if (model->model->shape.purpose == TACET_DETECTS_MUSIC) {
        loss = tacet_detection_loss(example, self->frames + 1, self->frame_count);
    } else {
        float* sample_gradient = self->sample_gradient + TACET_EXAMPLE_LEAD;
        backward->sample_gradient = sample_gradient;
        loss = TACET_CHOOSE(tacet_loss, self->cpu)
                   ->evaluate(&self->loss, example, self->output + TACET_EXAMPLE_LEAD,
                              sample_gradient) +
               tacet_meter_loss(example, backward->stft, self->frames + 1, self->frame_count);
    }
    if (gradient) {
        run_backward(self, budgets, gradient);
    }
    return loss;
}

const float* tacet_forward_backward_clean(TacetForwardBackward* self,
                                          const TacetTrainingModel* model, unsigned budget,
                                          const TacetExample* example) {
    self->is_recording = false;
    run_forward(self, model, tacet_fixed_budgets(budget), example);
    return self->output + TACET_EXAMPLE_LEAD;
}
