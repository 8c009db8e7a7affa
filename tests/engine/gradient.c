// The backward pass against finite differences of the whole loss, from samples to samples.
#include "support/signals.h"
#include "support/unit.h"
#include "train/forward_backward.h"

#include <stdlib.h>
#include <string.h>

enum { NETWORKS = 2, LAYERS = NETWORKS * TACET_LAYERS };

/// The second network is pruned, drops out, and comes back.
static const TacetBudgets budgets = {
    {27, 27, 27, 27, 27, 32, 32, 13, 13, 27, 27, 27, 16, 22, 27, 27, 27}};

static const TacetShape stream = {NETWORKS, TACET_RESIDUAL};

typedef struct {
    TacetTrainingModel current;
    TacetExample example;
    TacetLayerValues gradient[LAYERS];
    TacetForwardBackward* pass;
} Bench;

static void make_example(TacetExample* example, TacetTransform transform) {
    float* clean = signal_speech(TACET_EXAMPLE_SAMPLES, TACET_TRAINING_RATE, 1);
    float* noisy = signal_with_noise(clean, TACET_EXAMPLE_SAMPLES, 8, 2);
    for (size_t i = 0; i < TACET_EXAMPLE_SAMPLES; ++i) {
        example->wanted[i] = example->clean[i] = 20 * clean[i];
        example->samples[TACET_EXAMPLE_LEAD + i] = 20 * noisy[i];
    }
    free(clean);
    free(noisy);
    example->transform = transform;
    example->bins = tacet_transform_size(transform, TACET_TRAINING_RATE) / 2 + 1;
    example->top_hz = transform == TACET_SHORT_TRANSFORM ? 20000 : 15800;
    example->speech_weight = 1;
    example->snr_db = 8;
    example->music_hops[1] = TACET_EXAMPLE_HOPS / 8;
    // High enough to hold some of an untrained network's gains.
    example->limits = (TacetLimits){0.3F, 0.3F, 1};
}

static Bench* bench_new(TacetShape shape, TacetCpu cpu) {
    Bench* self = tacet_allocate(1, sizeof *self);
    make_example(&self->example, shape.transform);
    self->current.model = tacet_model_new(shape);
    TacetRandom random = {3};
    for (size_t i = 0; i < LAYERS; ++i) {
        TacetLayerValues layer;
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            for (size_t input = 0; input < TACET_NEURONS; ++input) {
                layer.weights[neuron][input] =
                    (i % TACET_LAYERS == 2 ? 0.05F : 0.12F) * tacet_random_normal(&random);
                layer.biases[input % TACET_TILES][neuron] = 0.1F * tacet_random_normal(&random);
            }
        }
        tacet_training_model_set(&self->current, i, &layer);
    }
    tacet_cpu_resolve(&cpu);
    self->pass = tacet_forward_backward_new(shape, cpu);
    tacet_forward_backward_run(self->pass, &self->current, budgets, &self->example, self->gradient);
    return self;
}

static void bench_free(Bench* self) {
    tacet_forward_backward_free(self->pass);
    tacet_model_free(self->current.model);
    free(self);
}

static double nudge_value(int16_t* value, float gradient, int side) {
    *value = (int16_t)(*value + (gradient < 0 ? -side : side));
    return (double)(TACET_GRID_STEP * fabsf(gradient));
}

/// Moves some neurons' biases and every fifth of their weights by a grid step, and returns the
/// change that the gradient predicts. Pruned weights move too, so a gradient given to them shows.
static double nudge(TacetLayer* layer, const TacetLayerValues* gradient, size_t first, size_t count,
                    int side) {
    double change = 0;
    for (size_t neuron = first; neuron < first + count; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t rank = neuron % 5; rank < TACET_NEURONS; rank += 5) {
            change +=
                nudge_value(&layer->weights[group][rank / 2][neuron % TACET_GROUP_SIZE][rank % 2],
                            gradient->weights[neuron][layer->ranking.inputs[group][rank]], side);
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            change +=
                nudge_value(&layer->biases[neuron][tile], gradient->biases[tile][neuron], side);
        }
    }
    return change;
}

static void check_neurons(Bench* self, size_t index, size_t first, size_t count) {
    TacetLayer* layer = &self->current.layers[index / TACET_LAYERS][index % TACET_LAYERS];
    const TacetLayer original = *layer;
    double predicted = 0;
    double measured = 0;
    for (int side = -1; side <= 1; side += 2) {
        predicted += nudge(layer, &self->gradient[index], first, count, side);
        measured += side * tacet_forward_backward_run(self->pass, &self->current, budgets,
                                                      &self->example, NULL);
        *layer = original;
    }
    // Rounding each layer's inputs leaves this much noise in the loss.
    const double noise = 2e-4;
    assert_between(measured, 0.97 * predicted - noise, 1.03 * predicted + noise);
}

TEST(every_kind_of_neuron_has_the_true_gradient) {
    for (TacetTopology topology = 0; topology < TACET_TOPOLOGIES; ++topology) {
        Bench* bench = bench_new((TacetShape){NETWORKS, topology}, TACET_CPU_BEST);
        for (size_t index = 0; index < LAYERS; ++index) {
            for (size_t first = 0; first < TACET_NEURONS; first += 8) {
                check_neurons(bench, index, first, 4);
            }
        }
        bench_free(bench);
    }
}

static void check_layers(TacetShape shape, TacetCpu cpu) {
    Bench* bench = bench_new(shape, cpu);
    for (size_t index = 0; index < LAYERS; ++index) {
        check_neurons(bench, index, TACET_NEURONS - 8, 8);
    }
    bench_free(bench);
}

TEST(so_has_every_layer_with_each_instruction_set) {
    for (TacetCpu cpu = TACET_CPU_BASELINE; tacet_cpu_resolve(&cpu) == TACET_OK; ++cpu) {
        check_layers(stream, cpu);
    }
}

TEST(and_on_the_long_transform_and_in_a_detector) {
    check_layers((TacetShape){NETWORKS, TACET_RESIDUAL, TACET_LONG_TRANSFORM}, TACET_CPU_BEST);
    check_layers((TacetShape){NETWORKS, TACET_RESIDUAL, .purpose = TACET_DETECTS_MUSIC},
                 TACET_CPU_BEST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_neuron_has_the_true_gradient),
        cmocka_unit_test(so_has_every_layer_with_each_instruction_set),
        cmocka_unit_test(and_on_the_long_transform_and_in_a_detector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
