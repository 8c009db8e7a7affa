/// The power paper's network: 60 samples of a noisy tone in, and 60 clean ones out.
///
/// It runs and learns on the engine's kernels, with one example in each of their 16 lanes.
#ifndef TACET_PAPERS_PRUNING_TONE_H
#define TACET_PAPERS_PRUNING_TONE_H

#include "base/random.h"
#include "train/gradient.h"

typedef struct {
    TacetActivations noisy;
    TacetActivations clean;
} Batch;

typedef struct {
    Batch* batches;
    size_t count;
} Examples;

typedef struct {
    TacetLayerValues layers[TACET_LAYERS];
} Network;

/// A 0.2 Hz sine of amplitude 1 and random phase, sampled at 5 Hz, in white noise. Each example's
/// SNR is drawn from the range. Give `batches` to tacet_free.
Examples examples_draw(size_t count, float low_db, float high_db, TacetRandom random);

/// Small random weights.
void network_draw(Network* self, TacetRandom random);

/// The mean squared error of an output sample.
double network_error(const Network* self, const Examples* examples);

/// The gradient of that error. A neuron has one bias, so every lane gets the same.
void network_gradient(const Network* self, const Examples* examples, Network* gradient);

/// The error's second derivative for each weight, as Optimal Brain Damage approximates it.
void network_curvature(const Network* self, const Examples* examples, Network* curvature);

/// Plain backpropagation, one batch at a step, then RPROP on all of the examples at a step.
void network_train(Network* self, const Examples* examples, size_t plain_epochs,
                   size_t rprop_epochs);

#endif
