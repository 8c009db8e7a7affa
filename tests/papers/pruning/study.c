#include "study.h"

#include "net/ranking.h"

#include <math.h>
#include <stdlib.h>

static const double KNEE_DB = 0.1;

static float* connection(Network* network, size_t index) {
    const size_t neuron = index / TACET_NEURONS;
    return &network->layers[neuron / TACET_NEURONS]
                .weights[neuron % TACET_NEURONS][index % TACET_NEURONS];
}

static void rank(Network* network, Method method, const Examples* training, uint16_t* order) {
    Network curvature;
    network_curvature(network, training, &curvature);
    float saliencies[TACET_CONNECTIONS];
    for (size_t i = 0; i < TACET_CONNECTIONS; ++i) {
        const float weight = *connection(network, i);
        saliencies[i] =
            method == MAGNITUDE ? fabsf(weight) : *connection(&curvature, i) * weight * weight / 2;
    }
    tacet_rank(saliencies, TACET_CONNECTIONS, order);
}

static void prune(Network network, const uint16_t* order, const Examples* test, double* errors) {
    size_t kept = TACET_CONNECTIONS;
    for (size_t step = 0; step < STEPS; ++step) {
        while (kept > TACET_CONNECTIONS - step * PRUNING_STEP) {
            *connection(&network, order[--kept]) = 0;
        }
        errors[step] = network_error(&network, test);
    }
}

void study_run(const Plan* plan, TacetRandom random, Curves curves[METHODS]) {
    const uint64_t seed = tacet_random_bits(&random);
    const Examples training =
        examples_draw(plan->training_batches, WORST_SNR_DB, 0, tacet_random_stream(seed, 0));
    Network network;
    network_draw(&network, tacet_random_stream(seed, 1));
    network_train(&network, &training, plan->plain_epochs, plan->rprop_epochs);
    for (Method method = MAGNITUDE; method < METHODS; ++method) {
        uint16_t order[TACET_CONNECTIONS];
        rank(&network, method, &training, order);
        for (size_t snr = 0; snr < SNRS; ++snr) {
            const float snr_db = (float)WORST_SNR_DB + (float)snr;
            const Examples test =
                examples_draw(plan->test_batches, snr_db, snr_db, tacet_random_stream(seed, 2));
            prune(network, order, &test, curves[method].at[snr]);
            tacet_free(test.batches);
        }
    }
    tacet_free(training.batches);
}

int curves_reach(const Curves* self, size_t snr, double limit) {
    int step = 0;
    while (step < STEPS && self->at[snr][step] <= limit) {
        ++step;
    }
    return step - 1;
}

int curves_knee(const Curves* self) {
    return curves_reach(self, 0, self->at[0][0] * pow(10, KNEE_DB / 10));
}

double curves_saving(const Curves* self, size_t snr, double allowance) {
    const int knee = curves_knee(self);
    // The knee's error, unless the curve stood a little higher on its way there.
    double limit = 0;
    for (int step = 0; step <= knee; ++step) {
        limit = fmax(limit, self->at[0][step]);
    }
    return 100.0 * (curves_reach(self, snr, allowance * limit) - knee) / (STEPS - 1 - knee);
}
