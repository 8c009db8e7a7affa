#include "dsp/stft.h"

#include <math.h>

static const struct {
    double bin_hz;
    unsigned stride;
    size_t audible_bands;
} transforms[TACET_TRANSFORMS] = {
    [TACET_SHORT_TRANSFORM] = {48000.0 / 1024, 1, 121},
    [TACET_LONG_TRANSFORM] = {48000.0 / 1536, TACET_MAX_STRIDE, 128},
};

static size_t hop_at(double rate_hz) {
    return (size_t)(rate_hz / TACET_HOPS_A_SECOND);
}

size_t tacet_transform_latency(TacetTransform transform, double rate_hz) {
    return 2 * hop_at(rate_hz) * transforms[transform].stride;
}

// Training varies the speed of its audio by more than the 17% that this can be off.
size_t tacet_transform_size(TacetTransform transform, double rate_hz) {
    const double ideal = rate_hz / transforms[transform].bin_hz;
    const size_t least = tacet_transform_latency(transform, rate_hz);
    const double power_of_two = exp2(round(log2(ideal)));
    if (fabs(power_of_two / ideal - 1) < 0.09 && power_of_two >= (double)least) {
        return (size_t)power_of_two; // FFTW's fastest sizes
    }
    const double step = exp2(floor(log2(ideal)) - 2);
    return (size_t)(step * fmax(round(ideal / step), ceil((double)least / step)));
}

static double analysis_shape(size_t i, size_t size, size_t step) {
    const size_t rise = size - step;
    return i < rise ? sin(M_PI_2 * ((double)i + 0.5) / (double)rise)
                    : cos(M_PI_2 * ((double)(i - rise) + 0.5) / (double)step);
}

bool tacet_stft_init(TacetStft* self, TacetTransform transform, double rate_hz, TacetCpu cpu) {
    self->hop = hop_at(rate_hz);
    self->stride = transforms[transform].stride;
    self->audible_bands = transforms[transform].audible_bands;
    const size_t step = self->step = self->stride * self->hop;
    const size_t size = tacet_transform_size(transform, rate_hz);
    self->bin_hz = (float)(rate_hz / (double)size);

    // The shape's squares sum to size / 2, and the forward transform doubles.
    const double scale = 1 / sqrt(rate_hz * (double)size);
    for (size_t i = 0; i < size; ++i) {
        self->analysis[i] = (float)(scale * analysis_shape(i, size, step));
    }
    // The two windows multiply to a Hann window, whose overlapping halves sum to one.
    for (size_t i = 0; i < 2 * step; ++i) {
        const double root = sin(M_PI_2 * ((double)i + 0.5) / (double)step);
        const double gain = 2 * (double)size * (double)self->analysis[size - 2 * step + i];
        self->synthesis[i / step][i % step] = (float)(root * root / gain);
    }
    return tacet_fft_init(&self->fft, size, cpu);
}
