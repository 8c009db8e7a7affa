#include "train/codec.h"

#include <math.h>

static const float faintest_power = 1e-20F;

/// A signal, and what the last frame has still to add to it.
typedef struct {
    float* samples;
    float overlap[TACET_MAX_FFT / 2];
} Track;

static float power_of(const TacetBins* bins, size_t bin) {
    return bins->re[bin] * bins->re[bin] + bins->im[bin] * bins->im[bin];
}

static float mean_power(const TacetBins* bins, size_t first, size_t end) {
    float sum = 0;
    for (size_t bin = first; bin < end; ++bin) {
        sum += power_of(bins, bin);
    }
    return sum / (float)(end - first) + faintest_power;
}

/// Writes what rounding adds to each bin. A weak band is masked, so it is rounded more coarsely for
/// its level, down to nothing.
static void rounding_error(TacetDraw* draw, const TacetBins* bins, size_t count, float snr_db,
                           TacetBins* error) {
    const float frame_power = mean_power(bins, 0, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 4 + first / 6 < count ? first + 4 + first / 6 : count;
        const float power = mean_power(bins, first, end);
        const float masking = power * powf(fmaxf(frame_power / power, 1), 0.3F);
        const float step = sqrtf(6 * masking) * tacet_draw_gain(draw, -snr_db - 3, -snr_db + 3);
        for (size_t bin = first; bin < end; ++bin) {
            error->re[bin] = step * rintf(bins->re[bin] / step) - bins->re[bin];
            error->im[bin] = step * rintf(bins->im[bin] / step) - bins->im[bin];
        }
    }
}

/// Replaces a part of the mixture with its share of the error, by its power in each bin.
static void take_share(const TacetBins* mixture, const TacetBins* error, size_t count,
                       TacetBins* part) {
    for (size_t bin = 0; bin < count; ++bin) {
        const float rest_re = mixture->re[bin] - part->re[bin];
        const float rest_im = mixture->im[bin] - part->im[bin];
        const float power = power_of(part, bin);
        const float share =
            power / (power + rest_re * rest_re + rest_im * rest_im + faintest_power);
        part->re[bin] = share * error->re[bin];
        part->im[bin] = share * error->im[bin];
    }
}

/// Changes only the frame's first half, since the next frame has yet to read the second.
static void add_frame(Track* track, size_t start, TacetFft* fft, const float* window,
                      const TacetBins* bins) {
    const size_t hop = fft->size / 2;
    const float scale = 0.5F / (float)fft->size;
    const float* frame = fft->run->inverse(fft, bins);
    for (size_t i = 0; i < hop; ++i) {
        track->samples[start + i] += track->overlap[i] + scale * window[i] * frame[i];
        track->overlap[i] = scale * window[hop + i] * frame[hop + i];
    }
}

void tacet_add_codec(TacetExample* self, TacetDraw* draw, TacetFft* fft, float snr_db) {
    const size_t count = fft->size / 2 + 1;
    TACET_ALIGNED float window[TACET_MAX_FFT] = {0};
    for (size_t i = 0; i < fft->size; ++i) {
        window[i] = sinf((float)M_PI * ((float)i + 0.5F) / (float)fft->size);
    }
    Track noisy = {self->samples + TACET_EXAMPLE_LEAD};
    Track targets[2] = {{self->wanted}, {self->clean}};
    TacetBins mixture = {0};
    TacetBins error = {0};
    TacetBins part = {0};
    for (size_t start = 0; start + fft->size <= TACET_EXAMPLE_SAMPLES; start += fft->size / 2) {
        fft->run->forward(fft, noisy.samples + start, window, count, &mixture);
        rounding_error(draw, &mixture, count, snr_db, &error);
        add_frame(&noisy, start, fft, window, &error);
        for (size_t i = 0; i < 2; ++i) {
            fft->run->forward(fft, targets[i].samples + start, window, count, &part);
            take_share(&mixture, &error, count, &part);
            add_frame(&targets[i], start, fft, window, &part);
        }
    }
}
