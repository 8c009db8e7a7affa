/// A complex FFT on separate real and imaginary parts: Stockham's, which needs no reordering.
///
/// The first pass has a radix of one vector's lanes, and ends in a transposition. Each lane then
/// holds a transform of its own, so the other passes need no shuffle.
#ifndef TACET_DSP_BUTTERFLIES_VEC_H
#define TACET_DSP_BUTTERFLIES_VEC_H

#include "dsp/complex.vec.h"

/// Complex numbers. Every function here is inlined, so that the layout and the size are constants.
typedef struct {
    float* values;
    size_t im;            ///< How far after its real part an imaginary part lies. 1 makes pairs.
    const float* samples; ///< With `window`, pairs to be read in place of `values`.
    const float* window;
    bool is_windowed;
} Points;

ALWAYS_INLINE static inline float* point_at(Points points, size_t index) {
    return points.values + (points.im == 1 ? 2 * index : index);
}

ALWAYS_INLINE static inline Complex points_load(Points from, size_t index) {
    if (from.im > 1) {
        return (Complex){vec_load(from.values + index), vec_load(from.values + from.im + index)};
    }
    const float* pairs = (from.is_windowed ? from.samples : from.values) + 2 * index;
    Vec low = vec_load(pairs);
    Vec high = vec_load(pairs + LANES);
    if (from.is_windowed) {
        low *= vec_load(from.window + 2 * index);
        high *= vec_load(from.window + 2 * index + LANES);
    }
    return (Complex){vec_evens(low, high), vec_odds(low, high)};
}

ALWAYS_INLINE static inline void points_store(Points to, size_t index, Complex value) {
    if (to.im > 1) {
        vec_store(to.values + index, value.re);
        vec_store(to.values + to.im + index, value.im);
    } else {
        vec_store(to.values + 2 * index, vec_zip_low(value.re, value.im));
        vec_store(to.values + 2 * index + LANES, vec_zip_high(value.re, value.im));
    }
}

/// Replaces the pair with `*even` plus and minus `*odd` rotated back by `sixteenths` of a cycle,
/// which is below 8.
ALWAYS_INLINE static inline void butterfly(Complex* even, Complex* odd, size_t sixteenths) {
    static const float cosines[] = {1, 0.92387953F, 0.70710678F, 0.38268343F, 0};
    const Complex a = *even;
    Complex b = sixteenths < 4 ? *odd : (Complex){odd->im, -odd->re};
    const size_t rest = sixteenths % 4;
    // The cosine is left to the last step, where it fuses with the additions.
    const float cosine = cosines[rest];
    if (rest > 0) {
        const float tangent = cosines[4 - rest] / cosine;
        b = (Complex){b.re + tangent * b.im, b.im - tangent * b.re};
    }
    *even = (Complex){a.re + cosine * b.re, a.im + cosine * b.im};
    *odd = (Complex){a.re - cosine * b.re, a.im - cosine * b.im};
}

ALWAYS_INLINE static inline void transform_three(Complex* values) {
    const float sine = 0.8660254F;
    const Complex sum = {values[1].re + values[2].re, values[1].im + values[2].im};
    const Complex gap = {values[1].re - values[2].re, values[1].im - values[2].im};
    const Complex middle = {values[0].re - 0.5F * sum.re, values[0].im - 0.5F * sum.im};
    values[0] = (Complex){values[0].re + sum.re, values[0].im + sum.im};
    values[1] = (Complex){middle.re + sine * gap.im, middle.im - sine * gap.re};
    values[2] = (Complex){middle.re - sine * gap.im, middle.im + sine * gap.re};
}

/// Loads `radix` vectors that lie `stride` floats apart, and transforms them lane by lane. The
/// radix is a constant: 3, 4, 8 or 16.
ALWAYS_INLINE static inline void load_transformed(Points from, size_t first, size_t stride,
                                                  size_t radix, Complex* values) {
    static const size_t reversed_bits[] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    UNROLLED for (size_t i = 0; i < radix; ++i) {
        values[i] =
            points_load(from, first + stride * (radix == 3 ? i : reversed_bits[i] * radix / 16));
    }
    if (radix == 3) {
        transform_three(values);
        return;
    }
    UNROLLED for (size_t level = 0; level < (size_t)__builtin_ctz((unsigned)radix); ++level) {
        const size_t span = (size_t)1 << level;
        UNROLLED for (size_t pair = 0; pair < radix / 2; ++pair) {
            Complex* even = values + pair + pair / span * span;
            butterfly(even, even + span, pair % span * 8 / span);
        }
    }
}

ALWAYS_INLINE static inline void first_pass(const TacetFft* self, size_t count, Points from,
                                            Points to) {
    const size_t columns = count / LANES;
    for (size_t column = 0; column < columns; column += LANES) {
        Complex values[LANES];
        load_transformed(from, column, columns, LANES, values);
        Vec re[LANES] = {values[0].re};
        Vec im[LANES] = {values[0].im};
        UNROLLED for (size_t row = 1; row < LANES; ++row) {
            const float* twiddle = self->first_twiddles + 2 * LANES * (column + row);
            const Complex value =
                complex_times(values[row], (Complex){vec_load(twiddle), vec_load(twiddle + LANES)});
            re[row] = value.re;
            im[row] = value.im;
        }
        vec_transpose(re);
        vec_transpose(im);
        UNROLLED for (size_t row = 0; row < LANES; ++row) {
            points_store(to, (column + row) * LANES, (Complex){re[row], im[row]});
        }
    }
}

/// `done` is the product of the earlier passes' radices.
ALWAYS_INLINE static inline void later_pass(const TacetFft* self, size_t count, Points from,
                                            Points to, size_t done, size_t radix) {
    const size_t stride = count / radix;
    Complex values[8];
    // The first group's twiddles are all 1, and the last pass has no other group.
    for (size_t i = 0; i < done; i += LANES) {
        load_transformed(from, i, stride, radix, values);
        UNROLLED for (size_t row = 0; row < radix; ++row) {
            points_store(to, row * done + i, values[row]);
        }
    }
    for (size_t group = done; group < stride; group += done) {
        for (size_t i = 0; i < done; i += LANES) {
            load_transformed(from, group + i, stride, radix, values);
            points_store(to, radix * group + i, values[0]);
            UNROLLED for (size_t row = 1; row < radix; ++row) {
                const float* root = self->roots[group / LANES * row];
                points_store(
                    to, radix * group + row * done + i,
                    complex_times(values[row], (Complex){vec_all(root[0]), vec_all(root[1])}));
            }
        }
    }
}

/// The two parts lie a little further apart than they must, as each is read one past its end.
ALWAYS_INLINE static inline Points split_points(float* values, size_t count) {
    return (Points){values, count + 16};
}

/// Transforms `count` points, 512 or 768, which do not lie in `self->out`. It works in both of the
/// arrays, and returns the result, whose parts lie `im` apart.
ALWAYS_INLINE static inline Points transform_points(TacetFft* self, size_t count, Points from,
                                                    size_t im) {
    const Points in = split_points(self->in, count);
    const Points out = split_points(self->out, count);
    const size_t left = count / LANES;
    const size_t radix = left % 32 == 0 ? 8 : 4;
    first_pass(self, count, from, out);
    later_pass(self, count, out, in, LANES, radix);
    if (count % 3 != 0) {
        later_pass(self, count, in, (Points){self->out, im}, LANES * radix, left / radix);
        return (Points){self->out, im};
    }
    later_pass(self, count, in, out, LANES * radix, 4);
    later_pass(self, count, out, (Points){self->in, im}, count / 3, 3);
    return (Points){self->in, im};
}

#endif
