/// The paper's coded neurons: parity, Fourier and finite frame. None is used on audio.
#ifndef TACET_PAPERS_CODED_NEURONS_H
#define TACET_PAPERS_CODED_NEURONS_H

#include "base/random.h"

enum { MOST_ENTRIES = 16, MOST_CUBE_SIDES = 4 };

typedef struct {
    size_t count;
    double at[MOST_ENTRIES];
} Vector;

/// sign(weights . input - threshold), where the sign of zero is +1.
typedef struct {
    Vector weights;
    double threshold;
} Neuron;

/// Bit c is set where a function of the cube is +1 at corner c.
typedef uint32_t TruthTable;

/// M = USV, by its singular values and vectors; every finite frame has this form.
typedef struct {
    Vector singular_values;
    Vector left[MOST_ENTRIES];  ///< The columns of U.
    Vector right[MOST_ENTRIES]; ///< The rows of V.
} Frame;

double dot(const Vector* left, const Vector* right);

/// Gives `sum` the length of `part`.
void add_scaled(Vector* sum, const Vector* part, double factor);

/// Corner `index` of the cube: a set bit is -1, and a clear one +1.
Vector corner(size_t sides, unsigned index);

int neuron_fire(const Neuron* self, const Vector* input);

/// The l1 distance from the input to the neuron's hyperplane.
double neuron_distance(const Neuron* self, const Vector* input);

TruthTable neuron_table(const Neuron* self);

/// Appends the product of the entries.
Vector parity_encode(const Vector* input);

/// Codes a neuron whose weights are all +1 or -1.
Neuron parity_neuron(const Neuron* plain);

/// The product over each non-empty subset of the entries.
Vector fourier_encode(const Vector* input);

/// Its weights are the function's spectrum, and its threshold holds the constant term.
Neuron fourier_neuron(size_t sides, TruthTable table);

/// A frame of `length` vectors, with these singular values and random singular vectors.
Frame frame_draw(const Vector* singular_values, size_t length, TacetRandom* random);

/// xM.
Vector frame_encode(const Frame* self, const Vector* input);

/// Weighs xM with the dual frame, so that the sum is the plain neuron's.
Neuron frame_neuron(const Frame* self, const Neuron* plain);

#endif
