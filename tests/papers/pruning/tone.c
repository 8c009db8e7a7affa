#include "tone.h"

#include "net/matmul.h"
#include "train/rprop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LAST = TACET_LAYERS - 1, VALUES = sizeof(Network) / sizeof(float), TAPED_BATCHES = 16 };

static const float RADIANS_A_SAMPLE = 2 * (float)M_PI * 0.2F / 5;
static const float LEARNING_RATE = 0.1F;
static const TacetRpropRule RPROP = {
    .grow = 1.2F, .shrink = 0.5F, .least_step = 1e-5F, .most_step = 0.01F};

typedef struct {
    TacetLayer layers[TACET_LAYERS];
    TacetLayer transposed[TACET_LAYERS];
    TacetLayerTape tapes[TAPED_BATCHES][TACET_LAYERS];
    TacetKept all;
    const TacetMatmulKernel* connect;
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
    self->connect = TACET_CHOOSE(tacet_matmul, cpu);
    self->gradient = TACET_CHOOSE(tacet_gradient, cpu);
    memset(&self->all, TACET_NEURONS, sizeof self->all);
    TacetRanking natural = {0};
    for (size_t i = 0; i < sizeof natural.inputs; ++i) {
        natural.inputs[i / TACET_NEURONS][i % TACET_NEURONS] = (uint8_t)(i % TACET_NEURONS);
    }
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        TacetStoredLayer stored;
        tacet_layer_round(&network->layers[layer], &stored);
        tacet_layer_load(&self->layers[layer], &stored, &natural);
        tacet_layer_transpose(&self->layers[layer], &self->all, &self->transposed[layer]);
    }
    return self;
}

/// Copies `from` where `gate` is positive, and zeroes the rest. It may write over either.
static void let_through(const TacetActivations* from, const TacetActivations* gate,
                        TacetActivations* to) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        float row[TACET_TILES];
        for (size_t lane = 0; lane < TACET_TILES; ++lane) {
            row[lane] = from->at[neuron][lane] * (float)(gate->at[neuron][lane] > 0);
        }
        memcpy(to->at[neuron], row, sizeof row);
    }
}

/// Leaves each output's error in place of its sum.
static void forward(const Pass* self, const Batch* batch, TacetLayerTape* tapes) {
    tapes[0].inputs = batch->noisy;
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        self->connect->run(&self->layers[layer], &self->all, &tapes[layer].inputs,
                           &tapes[layer].sums);
        if (layer < LAST) {
            let_through(&tapes[layer].sums, &tapes[layer].sums, &tapes[layer + 1].inputs);
        }
    }
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t lane = 0; lane < TACET_TILES; ++lane) {
            tapes[LAST].sums.at[neuron][lane] -= batch->clean.at[neuron][lane];
        }
    }
}

static void backward(const Pass* self, TacetLayerTape* tapes) {
    for (size_t layer = LAST; layer > 0; --layer) {
        TacetActivations slope;
        self->connect->run(&self->transposed[layer], &self->all, &tapes[layer].sums, &slope);
        let_through(&slope, &tapes[layer - 1].sums, &tapes[layer - 1].sums);
    }
}

static float outputs_in(const Examples* examples) {
    return (float)(examples->count * TACET_TILES * TACET_NEURONS);
}

double network_error(const Network* self, const Examples* examples) {
    Pass* pass = pass_new(self);
    float squares[TACET_NEURONS][TACET_TILES] = {0};
    for (size_t batch = 0; batch < examples->count; ++batch) {
        forward(pass, &examples->batches[batch], pass->tapes[0]);
        const TacetActivations* errors = &pass->tapes[0][LAST].sums;
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            for (size_t lane = 0; lane < TACET_TILES; ++lane) {
                squares[neuron][lane] += errors->at[neuron][lane] * errors->at[neuron][lane];
            }
        }
    }
    free(pass);
    double total = 0;
    for (size_t i = 0; i < TACET_NEURONS * TACET_TILES; ++i) {
        total += (double)squares[i / TACET_TILES][i % TACET_TILES];
    }
    return total / (double)outputs_in(examples);
}

static void square(void* floats, size_t bytes) {
    float* values = floats;
    for (size_t i = 0; i < bytes / sizeof *values; ++i) {
        values[i] *= values[i];
    }
}

// Second derivatives go back as first ones do, with the weights and inputs squared and a 1 for
// each output's error.
static void make_second_order(TacetLayerTape* tapes) {
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        square(&tapes[layer].inputs, sizeof tapes[layer].inputs);
    }
    for (size_t i = 0; i < TACET_NEURONS * TACET_TILES; ++i) {
        tapes[LAST].sums.at[i / TACET_TILES][i % TACET_TILES] = 1;
    }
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

static void differentiate(const Network* self, const Examples* examples, bool twice, Network* out) {
    Pass* pass = pass_new(self);
    for (size_t layer = 0; twice && layer < TACET_LAYERS; ++layer) {
        square(pass->transposed[layer].weights, sizeof pass->transposed[layer].weights);
    }
    *out = (Network){0};
    for (size_t batch = 0; batch < examples->count; ++batch) {
        const size_t tape = batch % TAPED_BATCHES;
        forward(pass, &examples->batches[batch], pass->tapes[tape]);
        if (twice) {
            make_second_order(pass->tapes[tape]);
        }
        backward(pass, pass->tapes[tape]);
        const bool full = tape + 1 == TAPED_BATCHES || batch + 1 == examples->count;
        for (size_t layer = 0; full && layer < TACET_LAYERS; ++layer) {
            pass->gradient->add(&pass->tapes[0][layer], tape + 1, TACET_LAYERS,
                                &out->layers[layer]);
        }
    }
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        scale_and_join_lanes(&out->layers[layer], 2 / outputs_in(examples));
    }
    free(pass);
}

void network_gradient(const Network* self, const Examples* examples, Network* gradient) {
    differentiate(self, examples, false, gradient);
}

void network_curvature(const Network* self, const Examples* examples, Network* curvature) {
    differentiate(self, examples, true, curvature);
}

void network_train(Network* self, const Examples* examples, size_t plain_epochs,
                   size_t rprop_epochs) {
    Network gradient;
    float* values = (float*)self;
    const float* slopes = (const float*)&gradient;
    for (size_t step = 0; step < plain_epochs * examples->count; ++step) {
        network_gradient(self, &(Examples){&examples->batches[step % examples->count], 1},
                         &gradient);
        for (size_t i = 0; i < VALUES; ++i) {
            values[i] -= LEARNING_RATE * slopes[i];
        }
    }
    TacetRpropState* states = allocate(VALUES, sizeof *states);
    for (size_t epoch = 0; epoch < rprop_epochs; ++epoch) {
        network_gradient(self, examples, &gradient);
        tacet_rprop_update(&RPROP, slopes, VALUES, states, values);
    }
    free(states);
}
