// Even samples go in as real parts and odd ones as imaginary parts. Each bin and its mirror image
// then give the spectra of the even and the odd samples, which one butterfly joins.

// Without these, GCC spills half of a butterfly's values: a tenth of the time.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "dsp/butterflies.vec.h"

static inline Complex reversed(Complex value) {
    return (Complex){vec_reversed(value.re), vec_reversed(value.im)};
}

static inline Complex twiddle(const TacetFft* self, size_t bin) {
    return (Complex){vec_load(self->cosine + bin), vec_load(self->sine + bin)};
}

ALWAYS_INLINE static inline void unpack(const TacetFft* self, size_t half, Points points,
                                        size_t count, TacetBins* bins) {
    point_at(points, half)[0] = points.values[0];
    point_at(points, half)[points.im] = points.values[points.im];
    const bool both_halves = count > half / 2;
    // Downwards, since a vector load would have to wait for the point just stored.
    for (size_t bin = both_halves ? half / 2 : count; bin > 0;) {
        bin = (bin - 1) / LANES * LANES;
        const size_t mirror = half - bin - (LANES - 1);
        const Complex a = points_load(points, bin);
        const Complex b = reversed(points_load(points, mirror));
        const Complex even = {a.re + b.re, a.im - b.im};
        const Complex odd =
            complex_times_conjugate((Complex){a.im + b.im, b.re - a.re}, twiddle(self, bin));
        bins_store(bins, bin, (Complex){even.re + odd.re, even.im + odd.im});
        if (both_halves) {
            bins_store(bins, mirror, reversed((Complex){even.re - odd.re, odd.im - even.im}));
        }
    }
    bins->re[half / 2] = 2 * point_at(points, half / 2)[0];
    bins->im[half / 2] = -2 * point_at(points, half / 2)[points.im];
}

// Storing the packed spectrum back to front turns the forward transform into the inverse.
ALWAYS_INLINE static inline void pack(const TacetFft* self, size_t half, const TacetBins* bins,
                                      Points points) {
    for (size_t bin = 0; bin < half / 2; bin += LANES) {
        const size_t mirror = half - bin - (LANES - 1);
        const Complex a = bins_load(bins, bin);
        const Complex b = reversed(bins_load(bins, mirror));
        const Complex even = {a.re + b.re, a.im - b.im};
        const Complex odd = complex_times((Complex){a.re - b.re, a.im + b.im}, twiddle(self, bin));
        points_store(points, mirror, reversed((Complex){even.re - odd.im, even.im + odd.re}));
        points_store(points, bin, (Complex){even.re + odd.im, odd.re - even.im});
    }
    points.values[0] = bins->re[0] + bins->re[half];
    points.values[points.im] = bins->re[0] - bins->re[half];
    point_at(points, half / 2)[0] = 2 * bins->re[half / 2];
    point_at(points, half / 2)[points.im] = -2 * bins->im[half / 2];
}

ALWAYS_INLINE static inline void forward_sized(TacetFft* self, size_t half, Points windowed,
                                               size_t count, TacetBins* bins) {
    unpack(self, half, transform_points(self, half, windowed, split_points(NULL, half).im), count,
           bins);
}

ALWAYS_INLINE static inline const float* inverse_sized(TacetFft* self, size_t half,
                                                       const TacetBins* bins) {
    pack(self, half, bins, split_points(self->in, half));
    return transform_points(self, half, split_points(self->in, half), 1).values;
}

static void forward(TacetFft* self, const float* samples, const float* window, size_t count,
                    TacetBins* bins) {
    const size_t size = self->size;
    const Points windowed = {.im = 1, .samples = samples, .window = window, .is_windowed = true};
    if (!tacet_fft_has_butterflies(size, LANES)) {
        for (size_t i = 0; i < size; i += LANES) {
            vec_store(self->in + i, vec_load(samples + i) * vec_load(window + i));
        }
        fftwf_execute(self->plan);
        unpack(self, size / 2, (Points){self->out, 1}, count, bins);
    } else if (size == TACET_SHORT_FFT) {
        forward_sized(self, TACET_SHORT_FFT / 2, windowed, count, bins);
    } else {
        forward_sized(self, TACET_LONG_FFT / 2, windowed, count, bins);
    }
}

static const float* inverse(TacetFft* self, const TacetBins* bins) {
    if (!tacet_fft_has_butterflies(self->size, LANES)) {
        pack(self, self->size / 2, bins, (Points){self->in, 1});
        fftwf_execute(self->plan);
        return self->out;
    }
    return self->size == TACET_SHORT_FFT ? inverse_sized(self, TACET_SHORT_FFT / 2, bins)
                                         : inverse_sized(self, TACET_LONG_FFT / 2, bins);
}

const TacetFftKernels TACET_FOR_CPU(tacet_fft) = {LANES, forward, inverse};
