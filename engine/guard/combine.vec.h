/// The matrix product that all of the code's kernels are made of.
#ifndef TACET_GUARD_COMBINE_VEC_H
#define TACET_GUARD_COMBINE_VEC_H

#include "base/vector.h"

/// Numbers that lie `stride` floats apart.
typedef struct {
    const float* first;
    size_t stride;
    size_t count;
} Factors;

/// Sums consecutive rows of `width` floats, each times its factor. Always inlined, because only a
/// constant width lets the sums stay in registers.
ALWAYS_INLINE static inline void combine_rows(const void* rows, size_t width, Factors factors,
                                              float* out) {
    enum { MOST_SUMS = 8 };
    const size_t used = width / LANES < MOST_SUMS ? width / LANES : MOST_SUMS;
    for (size_t start = 0; start < width; start += used * LANES) {
        Vec sums[MOST_SUMS] = {0};
        for (size_t row = 0; row < factors.count; ++row) {
            const float* from = (const float*)rows + row * width + start;
            const float factor = factors.first[row * factors.stride];
            for (size_t v = 0; v < used; ++v) {
                sums[v] += vec_load(from + v * LANES) * factor;
            }
        }
        for (size_t v = 0; v < used; ++v) {
            vec_store(out + start + v * LANES, sums[v]);
        }
    }
}

#endif
