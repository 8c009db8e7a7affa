#include "neurons.h"

#include "guard/code.h"

#include <math.h>

double dot(const Vector* left, const Vector* right) {
    double sum = 0;
    for (size_t i = 0; i < left->count; ++i) {
        sum += left->at[i] * right->at[i];
    }
    return sum;
}

Vector corner(size_t sides, unsigned index) {
    Vector point = {sides};
    for (size_t i = 0; i < sides; ++i) {
        point.at[i] = index >> i & 1 ? -1 : 1;
    }
    return point;
}

int neuron_fire(const Neuron* self, const Vector* input) {
    return dot(&self->weights, input) >= self->threshold ? 1 : -1;
}

double neuron_distance(const Neuron* self, const Vector* input) {
    double largest = 0;
    for (size_t i = 0; i < self->weights.count; ++i) {
        largest = fmax(largest, fabs(self->weights.at[i]));
    }
    return largest > 0 ? fabs(dot(&self->weights, input) - self->threshold) / largest : HUGE_VAL;
}

TruthTable neuron_table(const Neuron* self) {
    TruthTable table = 0;
    for (unsigned index = 0; index < 1U << self->weights.count; ++index) {
        const Vector input = corner(self->weights.count, index);
        table |= (TruthTable)(neuron_fire(self, &input) > 0) << index;
    }
    return table;
}

static double subset_product(const Vector* input, unsigned subset) {
    double product = 1;
    for (size_t i = 0; i < input->count; ++i) {
        product *= subset >> i & 1 ? input->at[i] : 1;
    }
    return product;
}

Vector parity_encode(const Vector* input) {
    Vector coded = *input;
    coded.at[coded.count++] = subset_product(input, ~0U);
    return coded;
}

// The plain sum is n - 2h, where h counts the inputs that differ from their weights, and the parity
// edge adds +1 and -1 as h is even and odd. With the threshold midway between two sums, that edge
// is signed to push both of them away from it, which leaves every sum at least 2 away.
Neuron parity_neuron(const Neuron* plain) {
    const double sides = (double)plain->weights.count;
    const double most_differing = fmax(-1, fmin(sides, floor((sides - plain->threshold) / 2)));
    Neuron coded = {parity_encode(&plain->weights), sides - 2 * most_differing - 1};
    coded.weights.at[plain->weights.count] *= pow(-1, most_differing);
    return coded;
}

Vector fourier_encode(const Vector* input) {
    Vector coded = {0};
    for (unsigned subset = 1; subset < 1U << input->count; ++subset) {
        coded.at[coded.count++] = subset_product(input, subset);
    }
    return coded;
}

void add_scaled(Vector* sum, const Vector* part, double factor) {
    sum->count = part->count;
    for (size_t i = 0; i < part->count; ++i) {
        sum->at[i] += factor * part->at[i];
    }
}

Neuron fourier_neuron(size_t sides, TruthTable table) {
    Neuron coded = {0};
    for (unsigned index = 0; index < 1U << sides; ++index) {
        const double share = ldexp(table >> index & 1 ? 1 : -1, -(int)sides);
        const Vector input = corner(sides, index);
        const Vector characters = fourier_encode(&input);
        add_scaled(&coded.weights, &characters, share);
        coded.threshold -= share;
    }
    return coded;
}

static void draw_orthonormal(Vector* out, size_t count, size_t length, TacetRandom* random) {
    TacetCodeRow rows[MOST_ENTRIES];
    tacet_code_baseline.draw_rows(rows, count, length, random);
    for (size_t row = 0; row < count; ++row) {
        out[row].count = length;
        for (size_t i = 0; i < length; ++i) {
            out[row].at[i] = (double)rows[row].at[i];
        }
    }
}

Frame frame_draw(const Vector* singular_values, size_t length, TacetRandom* random) {
    Frame frame = {*singular_values};
    draw_orthonormal(frame.left, singular_values->count, singular_values->count, random);
    draw_orthonormal(frame.right, singular_values->count, length, random);
    return frame;
}

static Vector transform(const Frame* self, const Vector* input, double power) {
    Vector out = {0};
    for (size_t i = 0; i < self->singular_values.count; ++i) {
        add_scaled(&out, &self->right[i],
                   dot(input, &self->left[i]) * pow(self->singular_values.at[i], power));
    }
    return out;
}

Vector frame_encode(const Frame* self, const Vector* input) {
    return transform(self, input, 1);
}

Neuron frame_neuron(const Frame* self, const Neuron* plain) {
    return (Neuron){transform(self, &plain->weights, -1), plain->threshold};
}
