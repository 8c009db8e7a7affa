// Even samples go in as real parts and odd ones as imaginary parts. Each bin and its mirror image
// then give the spectra of the even and the odd samples, which one butterfly joins.
#include "dsp/complex.vec.h"

static inline Complex load_pairs(const float* from) {
    const Vec low = vec_load(from);
    const Vec high = vec_load(from + LANES);
    return (Complex){vec_evens(low, high), vec_odds(low, high)};
}

static inline void store_pairs(float* to, Complex value) {
    vec_store(to, vec_zip_low(value.re, value.im));
    vec_store(to + LANES, vec_zip_high(value.re, value.im));
}

static inline Complex reversed(Complex value) {
    return (Complex){vec_reversed(value.re), vec_reversed(value.im)};
}

static inline Complex twiddle(const TacetFft* self, size_t bin) {
    return (Complex){vec_load(self->cosine + bin), vec_load(self->sine + bin)};
}

static void forward(TacetFft* self, const float* samples, const float* window, size_t count,
                    TacetBins* bins) {
    const size_t size = self->size;
    const size_t half = size / 2;
    for (size_t i = 0; i < size; i += LANES) {
        vec_store(self->in + i, vec_load(samples + i) * vec_load(window + i));
    }
    fftwf_execute(self->plan);
    self->out[size] = self->out[0];
    self->out[size + 1] = self->out[1];

    const bool both_halves = count > half / 2;
    const size_t end = both_halves ? half / 2 : count;
    for (size_t bin = 0; bin < end; bin += LANES) {
        const size_t mirror = half - bin - (LANES - 1);
        const Complex a = load_pairs(self->out + 2 * bin);
        const Complex b = reversed(load_pairs(self->out + 2 * mirror));
        const Complex even = {a.re + b.re, a.im - b.im};
        const Complex odd =
            complex_times_conjugate((Complex){a.im + b.im, b.re - a.re}, twiddle(self, bin));
        bins_store(bins, bin, (Complex){even.re + odd.re, even.im + odd.im});
        if (both_halves) {
            bins_store(bins, mirror, reversed((Complex){even.re - odd.re, odd.im - even.im}));
        }
    }
    bins->re[half / 2] = 2 * self->out[half];
    bins->im[half / 2] = -2 * self->out[half + 1];
}

// Storing the packed spectrum back to front turns the forward plan into the inverse.
static const float* inverse(TacetFft* self, const TacetBins* bins) {
    const size_t half = self->size / 2;
    for (size_t bin = 0; bin < half / 2; bin += LANES) {
        const size_t mirror = half - bin - (LANES - 1);
        const Complex a = bins_load(bins, bin);
        const Complex b = reversed(bins_load(bins, mirror));
        const Complex even = {a.re + b.re, a.im - b.im};
        const Complex odd = complex_times((Complex){a.re - b.re, a.im + b.im}, twiddle(self, bin));
        store_pairs(self->in + 2 * mirror, reversed((Complex){even.re - odd.im, even.im + odd.re}));
        store_pairs(self->in + 2 * bin, (Complex){even.re + odd.im, odd.re - even.im});
    }
    self->in[0] = bins->re[0] + bins->re[half];
    self->in[1] = bins->re[0] - bins->re[half];
    self->in[half] = 2 * bins->re[half / 2];
    self->in[half + 1] = -2 * bins->im[half / 2];
    fftwf_execute(self->plan);
    return self->out;
}

const TacetFftKernels TACET_FOR_CPU(tacet_fft) = {forward, inverse};
