#include "train/loss.h"

#include <math.h>

static const double bin_hz = (double)TACET_TRAINING_RATE / TACET_LOSS_SIZE;

/// Traunmüller's critical-band scale, inverted.
static double bark_hz(double bark) {
    return 1960 * (bark + 0.53) / (26.28 - bark);
}

static void place_bands(TacetLoss* self) {
    uint16_t edge = 2;
    for (size_t band = 0; band < TACET_CRITICAL_BANDS; ++band) {
        const long end =
            lround(bark_hz(0.5 + 20.5 * (double)(band + 1) / TACET_CRITICAL_BANDS) / bin_hz);
        self->band_start[band] = edge;
        edge = (uint16_t)(end > edge ? end : edge + 1);
        self->band_end[band] = edge;
    }
    for (size_t third = 0; third < TACET_THIRD_OCTAVES; ++third) {
        const double middle = 150 * exp2((double)third / 3) / bin_hz;
        self->band_start[TACET_CRITICAL_BANDS + third] = (uint16_t)lround(middle * exp2(-1.0 / 6));
        self->band_end[TACET_CRITICAL_BANDS + third] = (uint16_t)lround(middle * exp2(1.0 / 6));
    }
}

bool tacet_loss_init(TacetLoss* self, TacetCpu cpu) {
    for (size_t i = 0; i < TACET_LOSS_SIZE; ++i) {
        const double root = sin(M_PI * ((double)i + 0.5) / TACET_LOSS_SIZE);
        self->window[i] = (float)(root * root * sqrt(4.0 / 3) / TACET_LOSS_SIZE);
    }
    // Each octave holds twice the bins of the last, and matters no more.
    for (size_t bin = 0; bin < TACET_LOSS_BINS; ++bin) {
        const double ratio = (double)bin * bin_hz / 6000;
        self->importance[bin] = (float)(1 / sqrt(1 + ratio * ratio));
    }
    place_bands(self);
    return tacet_fft_init(&self->fft, TACET_LOSS_SIZE, cpu);
}
