#include "tone.h"

#include "net/matmul.h"
#include "train/rprop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUES = sizeof(Network) / sizeof(float), BLOCK = 16 };

static const float RADIANS_A_SAMPLE = 2 * (float)M_PI * 0.2F / 5;
static const float LEARNING_RATE = 0.1F;
static const TacetRpropRule RPROP = {
    .grow = 1.2F, .shrink = 0.5F, .least_step = 1e-5F, .most_step = 0.01F};

typedef struct {
    TacetLayer layers[TACET_LAYERS];
    TacetLayer transposed[TACET_LAYERS];
    TacetRecord inputs[TACET_LAYERS][BLOCK]; ///< Of each layer, for each batch of a block.
    TacetRecord scratch[BLOCK];
    TacetActivations deltas[BLOCK];
    const TacetMatmulKernel* matmul;
    const TacetGradientKernel* gradient;
} Pass;

static void* allocate(size_t count, size_t size) {
    void* memory = tacet_allocate(count, size);
    if (!memory) {
        abort();
    }
    return memory;
}

Examples examples_draw(size_t count, float low_db, float high_db, TacetRandom random) {
    const Examples self = {allocate(count, sizeof(Batch)), count};
    for (size_t example = 0; example < count * TACET_TILES; ++example) {
        Batch* batch = &self.batches[example / TACET_TILES];
        const size_t lane = example % TACET_TILES;
        const float phase = tacet_random_between(&random, 0, 2 * (float)M_PI);
        const float snr_db = tacet_random_between(&random, low_db, high_db);
        const float noise = sqrtf(0.5F * powf(10, -snr_db / 10));
        for (size_t i = 0; i < TACET_NEURONS; ++i) {
            batch->clean.at[i][lane] = sinf(phase + RADIANS_A_SAMPLE * (float)i);
            batch->noisy.at[i][lane] =
                batch->clean.at[i][lane] + noise * tacet_random_normal(&random);
        }
    }
    return self;
}

void network_draw(Network* self, TacetRandom random) {
    *self = (Network){0};
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            for (size_t input = 0; input < TACET_NEURONS; ++input) {
                self->layers[layer].weights[neuron][input] =
                    tacet_random_between(&random, -0.1F, 0.1F);
            }
        }
    }
}

/// Rounds the weights to the engine's grid. Single connections are pruned by zeroing them, so every
/// bundle runs, in its natural order.
static Pass* pass_new(const Network* network) {
    Pass* self = allocate(1, sizeof *self);
    TacetCpu cpu = TACET_CPU_BEST;
    tacet_cpu_resolve(&cpu);
    self->matmul = TACET_CHOOSE(tacet_matmul, cpu);
    self->gradient = TACET_CHOOSE(tacet_gradient, cpu);
    TacetRanking natural;
    memset(natural.kept, TACET_NEURONS, sizeof natural.kept);
    for (size_t i = 0; i < sizeof natural.inputs; ++i) {
        natural.inputs[i / TACET_NEURONS][i % TACET_NEURONS] = (uint8_t)(i % TACET_NEURONS);
    }
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        TacetStoredLayer stored;
        tacet_layer_round(&network->layers[layer], &stored);
        tacet_layer_load(&self->layers[layer], &stored, &natural);
        tacet_layer_transpose(&self->layers[layer], TACET_FULL_LEVEL, &self->transposed[layer]);
    }
    return self;
}

/// Zeroes `values` wherever `gate` is not positive.
static void let_through(TacetActivations* values, const TacetRecord* gate) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t lane = 0; lane < TACET_TILES; ++lane) {
            values->at[neuron][lane] *= (float)(gate->at[neuron][lane] > 0);
        }
    }
}

/// Leaves each output's error in the deltas of this place in the block.
static void forward(Pass* self, const Batch* batch, size_t place) {
    TacetActivations* values = &self->deltas[place];
    *values = batch->noisy;
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        for (size_t neuron = 0; layer > 0 && neuron < TACET_NEURONS; ++neuron) {
            for (size_t lane = 0; lane < TACET_TILES; ++lane) {
                values->at[neuron][lane] *= (float)(values->at[neuron][lane] > 0);
            }
        }
        self->gradient->record(values, &self->inputs[layer][place]);
        self->matmul->run(&self->layers[layer], TACET_FULL_LEVEL, values, values);
    }
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t lane = 0; lane < TACET_TILES; ++lane) {
            values->at[neuron][lane] -= batch->clean.at[neuron][lane];
        }
    }
}

static void backward(Pass* self, size_t count, Network* gradient) {
    for (size_t layer = TACET_LAYERS; layer-- > 0;) {
        const TacetLayerBlock block = {self->inputs[layer], self->deltas,
                                       layer > 0 ? &self->transposed[layer] : NULL, count,
                                       self->scratch};
        self->gradient->backward(&block, &gradient->layers[layer]);
        for (size_t place = 0; layer > 0 && place < count; ++place) {
            let_through(&self->deltas[place], &self->inputs[layer][place]);
        }
    }
}

static float outputs_in(const Examples* examples) {
    return (float)(examples->count * TACET_TILES * TACET_NEURONS);
}

double network_error(const Network* self, const Examples* examples) {
    Pass* pass = pass_new(self);
    float squares[TACET_NEURONS][TACET_TILES] = {0};
    for (size_t batch = 0; batch < examples->count; ++batch) {
        forward(pass, &examples->batches[batch], 0);
        const TacetActivations* errors = pass->deltas;
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            for (size_t lane = 0; lane < TACET_TILES; ++lane) {
                squares[neuron][lane] += errors->at[neuron][lane] * errors->at[neuron][lane];
            }
        }
    }
    tacet_free(pass);
    double total = 0;
    for (size_t i = 0; i < TACET_NEURONS * TACET_TILES; ++i) {
        total += (double)squares[i / TACET_TILES][i % TACET_TILES];
    }
    return total / (double)outputs_in(examples);
}

/// Adds one layer's second derivatives to `curvature`, and replaces those for its sums with those
/// for its inputs. They go back as first ones do, with the weights and inputs squared. Squares do
/// not fit the kernels' 16 bits.
static void backward_twice(const TacetLayerValues* layer, const TacetRecord* inputs,
                           TacetActivations* seconds, TacetLayerValues* curvature) {
    TacetActivations earlier = {0};
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            const float weight = layer->weights[neuron][input];
            float sum = 0;
            for (size_t lane = 0; lane < TACET_TILES; ++lane) {
                const float value = (float)inputs->at[input][lane] / TACET_INPUT_SCALE;
                sum += value * value * seconds->at[neuron][lane];
                earlier.at[input][lane] += weight * weight * seconds->at[neuron][lane];
            }
            curvature->weights[neuron][input] += sum;
        }
    }
    let_through(&earlier, inputs);
    *seconds = earlier;
}

static void scale_and_join_lanes(TacetLayerValues* layer, float scale) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        float bias = 0;
        for (size_t lane = 0; lane < TACET_TILES; ++lane) {
            bias += layer->biases[lane][neuron];
        }
        for (size_t lane = 0; lane < TACET_TILES; ++lane) {
            layer->biases[lane][neuron] = scale * bias;
        }
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            layer->weights[neuron][input] *= scale;
        }
    }
}

/// Turns derivatives of half the summed squares into those of their mean.
static void finish(Network* derivatives, const Examples* examples) {
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        scale_and_join_lanes(&derivatives->layers[layer], 2 / outputs_in(examples));
    }
}

void network_gradient(const Network* self, const Examples* examples, Network* gradient) {
    Pass* pass = pass_new(self);
    *gradient = (Network){0};
    for (size_t batch = 0; batch < examples->count; ++batch) {
        const size_t place = batch % BLOCK;
        forward(pass, &examples->batches[batch], place);
        if (place + 1 == BLOCK || batch + 1 == examples->count) {
            backward(pass, place + 1, gradient);
        }
    }
    finish(gradient, examples);
    tacet_free(pass);
}

void network_curvature(const Network* self, const Examples* examples, Network* curvature) {
    Pass* pass = pass_new(self);
    *curvature = (Network){0};
    for (size_t batch = 0; batch < examples->count; ++batch) {
        forward(pass, &examples->batches[batch], 0);
        for (size_t i = 0; i < TACET_NEURONS * TACET_TILES; ++i) {
            pass->deltas->at[i / TACET_TILES][i % TACET_TILES] = 1;
        }
        for (size_t layer = TACET_LAYERS; layer-- > 0;) {
            backward_twice(&self->layers[layer], pass->inputs[layer], pass->deltas,
                           &curvature->layers[layer]);
        }
    }
    finish(curvature, examples);
    tacet_free(pass);
}

void network_train(Network* self, const Examples* examples, size_t plain_epochs,
                   size_t rprop_epochs) {
    Network gradient;
    float* values = (float*)self;
    const float* derivatives = (const float*)&gradient;
    for (size_t step = 0; step < plain_epochs * examples->count; ++step) {
        network_gradient(self, &(Examples){&examples->batches[step % examples->count], 1},
                         &gradient);
        for (size_t i = 0; i < VALUES; ++i) {
            values[i] -= LEARNING_RATE * derivatives[i];
        }
    }
    TacetRpropState* states = allocate(VALUES, sizeof *states);
    for (size_t epoch = 0; epoch < rprop_epochs; ++epoch) {
        network_gradient(self, examples, &gradient);
        tacet_rprop_update(&RPROP, derivatives, VALUES, states, values);
    }
    tacet_free(states);
}
