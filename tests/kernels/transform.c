#include "harness.h"

#include "dsp/bands.h"
#include "dsp/stft.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/// Only every so many values get a twin, as that takes the size squared. A prime meets every lane.
enum { SPACING = 13 };

static TacetFft fft;
static TacetBins bins;
static float samples[TACET_MAX_FFT + 1];
static TACET_ALIGNED float window[TACET_MAX_FFT];
static double complex roots[TACET_MAX_FFT];

static bool is_sampled(size_t index, size_t size) {
    return index % SPACING == 0 || (index + 1) % (size / 4) <= 2;
}

static void check_forward(const Check* check, size_t count) {
    memset(&bins, 0, sizeof bins);
    fft.run->forward(&fft, samples + 1, window, count, &bins);
    for (size_t bin = 0; bin < count; ++bin) {
        if (is_sampled(bin, fft.size)) {
            double complex sum = 0;
            for (size_t i = 0; i < fft.size; ++i) {
                sum += 2 * (double)(samples[i + 1] * window[i]) * roots[bin * i % fft.size];
            }
            const float forward[] = {bins.re[bin], bins.im[bin]};
            const float twin[] = {(float)creal(sum), (float)cimag(sum)};
            EXPECT_CLOSE(check, forward, twin, 1e-6F * sqrtf((float)fft.size));
        }
    }
    for (size_t bin = fft.size / 2 + 1; bin < TACET_BIN_ROOM; ++bin) {
        expect(check, "bins past half the size stay zero", bins.re[bin] == 0 && bins.im[bin] == 0);
    }
}

static void check_inverse(Check* check) {
    const size_t half = fft.size / 2;
    draw(check, bins.re, (half + 1) * sizeof(float), -1, 1);
    draw(check, bins.im, (half + 1) * sizeof(float), -1, 1);
    const float* inverse = fft.run->inverse(&fft, &bins);
    for (size_t i = 0; i < fft.size; ++i) {
        if (is_sampled(i, fft.size)) {
            double sum = 0;
            for (size_t bin = 0; bin <= half; ++bin) {
                const double complex root = roots[bin * i % fft.size];
                sum += (bin % half == 0 ? 1 : 2) *
                       ((double)bins.re[bin] * creal(root) + (double)bins.im[bin] * cimag(root));
            }
            const float twin = (float)sum;
            EXPECT_CLOSE(check, inverse[i], twin, 2e-6F * sqrtf((float)fft.size));
        }
    }
}

static void time_size(const Check* check, const char* const* names) {
    TIMED(check, names[0]) {
        fft.run->forward(&fft, samples, window, fft.size / 2 + 1, &bins);
    }
    TIMED(check, names[1]) {
        fft.run->forward(&fft, samples, window, TACET_VOICED_BINS, &bins);
    }
    TIMED(check, names[2]) {
        fft.run->inverse(&fft, &bins);
    }
}

void check_fft(Check* check) {
    static const double rates[] = {8000, 11025, 16000, 35000, 42000, 44100, 48000, 96000, 192000};
    draw(check, samples, sizeof samples, -1, 1);
    draw(check, window, sizeof window, 0, 1);
    for (size_t r = 0; r < TACET_TRANSFORMS * sizeof rates / sizeof *rates; ++r) {
        const double rate_hz = rates[r / TACET_TRANSFORMS];
        const size_t size = tacet_transform_size(r % TACET_TRANSFORMS, rate_hz);
        for (size_t i = 0; i < size; ++i) {
            const double angle = 2 * M_PI * (double)i / (double)size;
            roots[i] = cos(angle) - (double complex)I * sin(angle);
        }
        memset(&fft, 0, sizeof fft);
        expect(check, "a transform is planned", tacet_fft_init(&fft, size, check->cpu));
        check_forward(check, size / 2 > TACET_VOICED_BINS ? TACET_VOICED_BINS : size / 4);
        check_forward(check, size / 2 + 1);
        check_inverse(check);
        if (rate_hz == 48000) {
            static const char* const names[][3] = {
                {"forward, short", "forward, short, low bins", "inverse, short"},
                {"forward, long", "forward, long, low bins", "inverse, long"}};
            time_size(check, names[r % TACET_TRANSFORMS]);
        }
        tacet_fft_destroy(&fft);
    }
}
