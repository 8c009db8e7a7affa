#include "dsp/stft.h"

#include <math.h>

static const double ideal_bin_hz = 48000.0 / 1024;

// Training varies the speed of its audio by more than the 12% that this can be off.
static size_t frame_size(double rate_hz) {
    const double ideal = rate_hz / ideal_bin_hz;
    const double power_of_two = exp2(round(log2(ideal)));
    if (fabs(power_of_two / ideal - 1) < 0.09) {
        return (size_t)power_of_two; // FFTW's fastest sizes
    }
    const double step = exp2(floor(log2(ideal)) - 2);
    return (size_t)(step * round(ideal / step));
}

static double analysis_shape(size_t i, size_t size, size_t hop) {
    const size_t rise = size - hop;
    return i < rise ? sin(M_PI_2 * ((double)i + 0.5) / (double)rise)
                    : cos(M_PI_2 * ((double)(i - rise) + 0.5) / (double)hop);
}

bool tacet_stft_init(TacetStft* self, double rate_hz, TacetCpu cpu) {
    const size_t size = frame_size(rate_hz);
    const size_t hop = (size_t)(rate_hz / TACET_HOPS_A_SECOND);
    self->hop = hop;
    self->bin_hz = (float)(rate_hz / (double)size);

    // The shape's squares sum to size / 2, and the forward transform doubles.
    const double scale = 1 / sqrt(rate_hz * (double)size);
    for (size_t i = 0; i < size; ++i) {
        self->analysis[i] = (float)(scale * analysis_shape(i, size, hop));
    }
    // The two windows multiply to a Hann window, whose overlapping halves sum to one.
    for (size_t i = 0; i < 2 * hop; ++i) {
        const double root = sin(M_PI_2 * ((double)i + 0.5) / (double)hop);
        const double gain = 2 * (double)size * (double)self->analysis[size - 2 * hop + i];
        self->synthesis[i / hop][i % hop] = (float)(root * root / gain);
    }
    return tacet_fft_init(&self->fft, size, cpu);
}
