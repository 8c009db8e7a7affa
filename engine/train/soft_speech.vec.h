/// The loss term for breaths and soft consonants: the decibels that a frame loses, however quiet it
/// is, as long as it stands clear of the noise. The other terms hardly notice such frames.
#ifndef TACET_TRAIN_SOFT_SPEECH_VEC_H
#define TACET_TRAIN_SOFT_SPEECH_VEC_H

#include "train/loss.h"

#include <math.h>

enum { FIRST_SPEECH_BAND = 4 }; ///< About 200 Hz.

static const float softest_speech = 1e-4F;
static const float clear_of_noise = 5;

static inline float speech_band_power(const float* bands) {
    float sum = softest_speech;
    for (size_t band = FIRST_SPEECH_BAND; band < TACET_CRITICAL_BANDS; ++band) {
        sum += bands[band];
    }
    return sum;
}

static inline double add_soft_speech_term(TacetLoss* self, float snr_db, float weight) {
    const float least = clear_of_noise * (powf(10, -snr_db / 10) + softest_speech);
    double loss = 0;
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        const float clean = speech_band_power(self->clean_power.at[frame]);
        const float output = speech_band_power(self->output_power.at[frame]);
        const float lost = fmaxf(logf(clean / output), 0);
        const float root = sqrtf(1 + lost * lost); // A pseudo-Huber loss.
        const float share =
            weight / TACET_LOSS_FRAMES * clean * clean / (clean * clean + least * least);
        loss += (double)(share * (root - 1));
        for (size_t band = FIRST_SPEECH_BAND; band < TACET_CRITICAL_BANDS; ++band) {
            self->power_gradient.at[frame][band] -= share * lost / (root * output);
        }
    }
    return loss;
}

#endif
