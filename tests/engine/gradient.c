// The backward pass against finite differences of the whole loss, from samples to samples.
#include "support/signals.h"
#include "support/unit.h"
#include "train/lesson.h"

#include <stdlib.h>
#include <string.h>

enum { STAGES = 2, BUDGET = TACET_FULL_LEVEL + 11, ROWS_AT_ONCE = 4 };

typedef struct {
    TacetPupil pupil;
    TacetExample example;
    TacetChainValues values;
    TacetChainValues gradient;
    TacetLesson* lesson;
} Bench;

static Bench* bench_new(TacetCpu cpu) {
    Bench* self = tacet_allocate(1, sizeof *self);
    float* clean = signal_speech(TACET_EXAMPLE_SAMPLES, TACET_TRAINING_RATE, 1);
    float* noisy = signal_with_noise(clean, TACET_EXAMPLE_SAMPLES, 8, 2);
    for (size_t i = 0; i < TACET_EXAMPLE_SAMPLES; ++i) {
        self->example.clean[i] = 20 * clean[i];
        self->example.samples[TACET_EXAMPLE_LEAD + i] = 20 * noisy[i];
    }
    free(clean);
    free(noisy);
    self->example.bins = TACET_BANDED_BINS + 1;
    self->example.top_hz = 20000;
    self->example.heed_speech = 1;
    self->example.floor = 0.3F; // High enough to hold some of an untrained network's gains.

    TacetRandom random = {3};
    for (size_t i = 0; i < (size_t)STAGES * TACET_LAYERS; ++i) {
        TacetLayerValues* layer = &self->values.layers[i / TACET_LAYERS][i % TACET_LAYERS];
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            for (size_t input = 0; input < TACET_NEURONS; ++input) {
                layer->weights[neuron][input] =
                    (i % TACET_LAYERS == 2 ? 0.05F : 0.12F) * tacet_random_normal(&random);
                layer->biases[input % TACET_TILES][neuron] = 0.1F * tacet_random_normal(&random);
            }
        }
    }
    self->pupil.model.stages = STAGES;
    tacet_pupil_set(&self->pupil, &self->values);
    self->lesson = tacet_lesson_new(STAGES, cpu);
    tacet_lesson_learn(self->lesson, &self->pupil, BUDGET, &self->example, &self->gradient);
    return self;
}

static void bench_free(Bench* self) {
    tacet_lesson_free(self->lesson);
    free(self);
}

/// Moves some neurons' weights and biases uphill, and returns the rise that the gradient predicts.
/// Pruned weights move too, so a gradient wrongly given to them shows.
static double nudge(TacetLayer* layer, const TacetLayerValues* gradient, size_t first, size_t count,
                    float size) {
    double rise = 0;
    for (size_t neuron = first; neuron < first + count; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t rank = 0; rank < TACET_NEURONS; ++rank) {
            const float slope = gradient->weights[neuron][layer->inputs[group][rank]];
            layer->weights[group][rank][neuron % TACET_GROUP_SIZE] += slope < 0 ? -size : size;
            rise += (double)(size * fabsf(slope));
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            const float slope = gradient->biases[tile][neuron];
            layer->biases[neuron][tile] += slope < 0 ? -size : size;
            rise += (double)(size * fabsf(slope));
        }
    }
    return rise;
}

static void check_neurons(Bench* self, size_t index, size_t first, size_t count) {
    TacetLayer* layer = &self->pupil.layers[index / TACET_LAYERS][index % TACET_LAYERS];
    const TacetLayerValues* gradient =
        &self->gradient.layers[index / TACET_LAYERS][index % TACET_LAYERS];
    const TacetLayer original = *layer;
    double predicted = 0;
    double measured = 0;
    for (int side = -1; side <= 1; side += 2) {
        predicted += side * nudge(layer, gradient, first, count, (float)side * 0.002F);
        measured +=
            side * tacet_lesson_learn(self->lesson, &self->pupil, BUDGET, &self->example, NULL);
        *layer = original;
    }
    assert_between(measured / predicted, 0.97, 1.03);
}

TEST(every_kind_of_neuron_has_the_true_gradient) {
    TacetCpu cpu = TACET_CPU_BEST;
    tacet_cpu_resolve(&cpu);
    Bench* bench = bench_new(cpu);
    for (size_t index = 0; index < (size_t)STAGES * TACET_LAYERS; ++index) {
        for (size_t first = 0; first < TACET_NEURONS; first += 2 * (size_t)ROWS_AT_ONCE) {
            check_neurons(bench, index, first, ROWS_AT_ONCE);
        }
    }
    bench_free(bench);
}

TEST(so_has_every_layer_with_each_instruction_set) {
    for (TacetCpu cpu = TACET_CPU_BASELINE; tacet_cpu_resolve(&cpu) == TACET_OK; ++cpu) {
        Bench* bench = bench_new(cpu);
        for (size_t index = 0; index < (size_t)STAGES * TACET_LAYERS; ++index) {
            check_neurons(bench, index, TACET_NEURONS - 2 * ROWS_AT_ONCE, 2 * (size_t)ROWS_AT_ONCE);
        }
        bench_free(bench);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_neuron_has_the_true_gradient),
        cmocka_unit_test(so_has_every_layer_with_each_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
