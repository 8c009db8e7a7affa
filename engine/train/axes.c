#include "train/axes.h"

#include <math.h>
#include <string.h>

enum { SIZE = TACET_NEURONS };

typedef float Row[SIZE];

static void add_scaled(float* restrict sum, const float* restrict row, float factor) {
    for (size_t i = 0; i < SIZE; ++i) {
        sum[i] += factor * row[i];
    }
}

/// Replaces each row with its product with `matrix`.
static void multiply(Row* rows, size_t count, const TacetSquare* matrix) {
    for (size_t row = 0; row < count; ++row) {
        Row product = {0};
        for (size_t k = 0; k < SIZE; ++k) {
            add_scaled(product, matrix->at[k], rows[row][k]);
        }
        memcpy(rows[row], product, sizeof product);
    }
}

static void transpose(Row* rows) {
    for (size_t row = 0; row < SIZE; ++row) {
        for (size_t column = 0; column < row; ++column) {
            const float value = rows[row][column];
            rows[row][column] = rows[column][row];
            rows[column][row] = value;
        }
    }
}

static float dot(const float* a, const float* b) {
    float sums[4] = {0};
    for (size_t i = 0; i < SIZE; i += 4) {
        for (size_t lane = 0; lane < 4; ++lane) {
            sums[lane] += a[i + lane] * b[i + lane];
        }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/// One round of orthogonal iteration. Keeping a share of the old axes holds them steady, and
/// independent even where no gradient has ever pointed.
static void follow(TacetBasis* self, Row* rows) {
    float trace = 1e-20F;
    for (size_t i = 0; i < SIZE; ++i) {
        float* covariance = self->covariance.at[i];
        for (size_t k = 0; k < SIZE; ++k) {
            covariance[k] *= 0.98F;
        }
        for (size_t row = 0; row < SIZE; ++row) {
            add_scaled(covariance, rows[row], rows[row][i]);
        }
        trace += covariance[i];
    }
    TacetSquare pulled = self->axes;
    multiply(pulled.at, SIZE, &self->covariance);
    for (size_t row = 0; row < SIZE; ++row) {
        float* axis = self->axes.at[row];
        add_scaled(axis, pulled.at[row], 1 / (dot(axis, pulled.at[row]) + 1e-4F * trace));
        for (size_t pass = 0; pass < 2; ++pass) {
            for (size_t earlier = 0; earlier < row; ++earlier) {
                add_scaled(axis, self->axes.at[earlier], -dot(axis, self->axes.at[earlier]));
            }
        }
        const float length = sqrtf(dot(axis, axis));
        for (size_t i = 0; i < SIZE; ++i) {
            axis[i] /= length;
        }
    }
}

void tacet_axes_init(TacetAxes* self) {
    *self = (TacetAxes){0};
    for (size_t i = 0; i < SIZE; ++i) {
        self->neurons.axes.at[i][i] = self->inputs.axes.at[i][i] = 1;
    }
}

static void turn(TacetLayerValues* values, const TacetSquare* neurons, const TacetSquare* inputs) {
    multiply(values->weights, SIZE, inputs);
    transpose(values->weights);
    multiply(values->weights, SIZE, neurons);
    transpose(values->weights);
    multiply(values->biases, TACET_TILES, neurons);
}

void tacet_axes_follow(TacetAxes* self, TacetLayerValues* gradient) {
    follow(&self->inputs, gradient->weights);
    transpose(gradient->weights);
    follow(&self->neurons, gradient->weights);
    transpose(gradient->weights);

    TacetSquare neurons = self->neurons.axes;
    TacetSquare inputs = self->inputs.axes;
    transpose(neurons.at);
    transpose(inputs.at);
    turn(gradient, &neurons, &inputs);
}

void tacet_axes_turn_back(const TacetAxes* self, TacetLayerValues* move) {
    turn(move, &self->neurons.axes, &self->inputs.axes);
}
