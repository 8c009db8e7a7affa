#include "erasures.h"

#include "guard/code.h"

#include <math.h>

enum { INPUTS = 10, MIDDLE = 20, SAMPLES = 256 };

typedef struct {
    float at[MIDDLE][MIDDLE];
} Matrix;

typedef struct {
    Matrix w;
    Matrix g;
    Matrix coded_w;
    float x[INPUTS][SAMPLES];
    float sums[MOST_OUTPUTS][SAMPLES];
} Network;

_Static_assert((int)MOST_OUTPUTS <= MIDDLE, "A Matrix has a column for each output");

static Matrix product(const Matrix* left, const Matrix* right) {
    Matrix out = {0};
    for (size_t row = 0; row < MIDDLE; ++row) {
        for (size_t inner = 0; inner < MIDDLE; ++inner) {
            for (size_t column = 0; column < MIDDLE; ++column) {
                out.at[row][column] += left->at[row][inner] * right->at[inner][column];
            }
        }
    }
    return out;
}

static Matrix erased(Matrix edges, float chance, TacetRandom* random) {
    for (size_t row = 0; row < MIDDLE; ++row) {
        for (size_t column = 0; column < MIDDLE; ++column) {
            edges.at[row][column] *= (float)!tacet_random_chance(random, chance);
        }
    }
    return edges;
}

static void sum_output(const Network* self, const Matrix* weights, size_t output, float* sums) {
    for (size_t sample = 0; sample < SAMPLES; ++sample) {
        float sum = 0;
        for (size_t input = 0; input < INPUTS; ++input) {
            sum += self->x[input][sample] * weights->at[input][output];
        }
        sums[sample] = sum;
    }
}

static void draw_network(Network* self, TacetRandom* random) {
    *self = (Network){0};
    TacetCodeRow rows[INPUTS];
    tacet_code_baseline.draw_rows(rows, INPUTS, MIDDLE, random);
    Matrix a_transposed = {0};
    for (size_t input = 0; input < INPUTS; ++input) {
        for (size_t column = 0; column < MIDDLE; ++column) {
            self->w.at[input][column] = tacet_random_normal(random);
            self->g.at[input][column] = (float)M_SQRT2 * rows[input].at[column];
            a_transposed.at[column][input] = self->g.at[input][column] / 2; // GG' is 2I.
        }
        for (size_t sample = 0; sample < SAMPLES; ++sample) {
            self->x[input][sample] = tacet_random_between(random, -1, 1);
        }
    }
    self->coded_w = product(&a_transposed, &self->w);
    for (size_t output = 0; output < MOST_OUTPUTS; ++output) {
        sum_output(self, &self->w, output, self->sums[output]);
    }
}

/// The middle layer is linear, so one matrix stands for the whole damaged layer.
static Matrix damaged(const Network* self, const Experiment* experiment, TacetRandom* random) {
    if (experiment->layout == UNCODED) {
        return erased(self->w, experiment->chance, random);
    }
    const Matrix g =
        experiment->layout == CODED ? self->g : erased(self->g, experiment->chance, random);
    const Matrix coded_w = erased(self->coded_w, experiment->chance, random);
    return product(&g, &coded_w);
}

static double share_right(const Network* self, const Matrix* weights, size_t outputs) {
    int wrong[SAMPLES] = {0};
    for (size_t output = 0; output < outputs; ++output) {
        float sums[SAMPLES];
        sum_output(self, weights, output, sums);
        for (size_t sample = 0; sample < SAMPLES; ++sample) {
            wrong[sample] |= (sums[sample] < 0) != (self->sums[output][sample] < 0);
        }
    }
    int right = SAMPLES;
    for (size_t sample = 0; sample < SAMPLES; ++sample) {
        right -= wrong[sample];
    }
    return (double)right / SAMPLES;
}

Accuracy experiment_run(const Experiment* self) {
    Accuracy accuracy = {0};
    for (size_t index = 0; index < self->networks; ++index) {
        TacetRandom random = tacet_random_stream(self->seed, index);
        Network network;
        draw_network(&network, &random);
        double total = 0;
        double worst = 1;
        for (size_t pattern = 0; pattern < self->patterns; ++pattern) {
            const Matrix weights = damaged(&network, self, &random);
            const double share = share_right(&network, &weights, self->outputs);
            total += share;
            worst = fmin(worst, share);
        }
        accuracy.average += total / (double)(self->patterns * self->networks);
        accuracy.worst += worst / (double)self->networks;
    }
    return accuracy;
}
