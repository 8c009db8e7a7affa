#include "train/axes.h"

#include "base/vector.h"

enum { SIZE = TACET_NEURONS, VECTORS = TACET_ROWS / LANES };

static inline void add_scaled(float* sum, const float* row, float factor) {
    UNROLLED for (size_t i = 0; i < TACET_ROWS; i += LANES) {
        vec_store(sum + i, vec_load(sum + i) + factor * vec_load(row + i));
    }
}

static inline float dot(const float* a, const float* b) {
    Vec sum = vec_all(0);
    UNROLLED for (size_t i = 0; i < TACET_ROWS; i += LANES) {
        sum += vec_load(a + i) * vec_load(b + i);
    }
    return vec_total(sum)[0];
}

/// Replaces each of the first `count` rows with its product with `matrix`.
static void multiply(TacetSquare* rows, size_t count, const TacetSquare* matrix) {
    for (size_t row = 0; row < count; ++row) {
        Vec product[VECTORS] = {0};
        for (size_t k = 0; k < SIZE; ++k) {
            UNROLLED for (size_t i = 0; i < VECTORS; ++i) {
                product[i] += rows->at[row][k] * vec_load(matrix->at[k] + i * LANES);
            }
        }
        memcpy(rows->at[row], product, sizeof product);
    }
}

static void transpose(TacetSquare* self) {
    for (size_t row = 0; row < SIZE; ++row) {
        for (size_t column = 0; column < row; ++column) {
            const float value = self->at[row][column];
            self->at[row][column] = self->at[column][row];
            self->at[column][row] = value;
        }
    }
}

static void pad(const float (*rows)[SIZE], size_t count, TacetSquare* square) {
    *square = (TacetSquare){0};
    for (size_t row = 0; row < count; ++row) {
        memcpy(square->at[row], rows[row], sizeof *rows);
    }
}

static void unpad(const TacetSquare* square, size_t count, float (*rows)[SIZE]) {
    for (size_t row = 0; row < count; ++row) {
        memcpy(rows[row], square->at[row], sizeof *rows);
    }
}

/// Gram-Schmidt in its classical form, whose dot products do not wait for each other.
static void orthogonalise(TacetSquare* axes, size_t row) {
    float overlaps[SIZE];
    for (size_t earlier = 0; earlier < row; ++earlier) {
        overlaps[earlier] = dot(axes->at[row], axes->at[earlier]);
    }
    for (size_t earlier = 0; earlier < row; ++earlier) {
        add_scaled(axes->at[row], axes->at[earlier], -overlaps[earlier]);
    }
}

/// One round of orthogonal iteration. Keeping a share of the old axes holds them steady, and
/// independent even where no gradient has ever pointed.
static void follow_basis(TacetBasis* self, const TacetSquare* rows) {
    TacetSquare product = *rows;
    transpose(&product);
    multiply(&product, SIZE, rows);
    float trace = 1e-20F;
    for (size_t i = 0; i < SIZE; ++i) {
        add_scaled(product.at[i], self->covariance.at[i], 0.98F);
        trace += product.at[i][i];
    }
    self->covariance = product;
    product = self->axes;
    multiply(&product, SIZE, &self->covariance);
    for (size_t row = 0; row < SIZE; ++row) {
        float* axis = self->axes.at[row];
        add_scaled(axis, product.at[row], 1 / (dot(axis, product.at[row]) + 1e-4F * trace));
        orthogonalise(&self->axes, row);
        orthogonalise(&self->axes, row);
        add_scaled(axis, axis, 1 / __builtin_sqrtf(dot(axis, axis)) - 1);
    }
}

static void init(TacetAxes* self) {
    *self = (TacetAxes){0};
    for (size_t i = 0; i < SIZE; ++i) {
        self->neurons.axes.at[i][i] = self->inputs.axes.at[i][i] = 1;
    }
}

static void rotate(TacetLayerValues* values, const TacetSquare* neurons,
                   const TacetSquare* inputs) {
    const TacetLayerValues* from = values;
    TacetSquare square;
    pad(from->weights, SIZE, &square);
    multiply(&square, SIZE, inputs);
    transpose(&square);
    multiply(&square, SIZE, neurons);
    transpose(&square);
    unpad(&square, SIZE, values->weights);
    pad(from->biases, TACET_TILES, &square);
    multiply(&square, TACET_TILES, neurons);
    unpad(&square, TACET_TILES, values->biases);
}

static void follow(TacetAxes* self, TacetLayerValues* gradient) {
    TacetSquare inputs;
    pad(((const TacetLayerValues*)gradient)->weights, SIZE, &inputs);
    follow_basis(&self->inputs, &inputs);
    transpose(&inputs);
    follow_basis(&self->neurons, &inputs);

    TacetSquare neurons = self->neurons.axes;
    inputs = self->inputs.axes;
    transpose(&neurons);
    transpose(&inputs);
    rotate(gradient, &neurons, &inputs);
}

static void rotate_back(const TacetAxes* self, TacetLayerValues* move) {
    rotate(move, &self->neurons.axes, &self->inputs.axes);
}

const TacetAxesKernel TACET_FOR_CPU(tacet_axes) = {init, follow, rotate_back};
