/// The loss term for breaths and soft consonants: the decibels that a quarter of the critical bands
/// loses in a frame, however quiet it is, as long as it stands clear of the noise. The other terms
/// hardly notice such sounds.
#ifndef TACET_TRAIN_SOFT_SPEECH_VEC_H
#define TACET_TRAIN_SOFT_SPEECH_VEC_H

#include "train/loss.h"

#include <math.h>

enum {
    FIRST_SPEECH_BAND = 4, ///< About 200 Hz.
    QUARTER_BANDS = (TACET_CRITICAL_BANDS - FIRST_SPEECH_BAND) / 4,
};

static const float softest_speech = 1e-5F;
static const float clear_of_noise = 5;
/// A gap in the noise may end at any moment, so this share of its mean power counts throughout.
static const float deepest_lull = 0.3F;

static inline float quarter_power(const TacetBandTrack* power, size_t frame, size_t first) {
    float sum = softest_speech;
    for (size_t band = first; band < first + QUARTER_BANDS; ++band) {
        sum += power->at[frame][band];
    }
    return sum;
}

static inline double add_soft_quarter(TacetLoss* self, size_t first, float weight) {
    float lull = 0;
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        lull += deepest_lull / TACET_LOSS_FRAMES * quarter_power(&self->noise_power, frame, first);
    }
    double loss = 0;
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        const float clean = quarter_power(&self->clean_power, frame, first);
        const float output = quarter_power(&self->output_power, frame, first);
        const float least =
            clear_of_noise * (quarter_power(&self->noise_power, frame, first) + lull);
        const float lost = fmaxf(logf(clean / output), 0);
        const float root = sqrtf(1 + lost * lost); // A pseudo-Huber loss.
        const float share = weight * clean * clean / (clean * clean + least * least);
        loss += (double)(share * (root - 1));
        for (size_t band = first; band < first + QUARTER_BANDS; ++band) {
            self->power_gradient.at[frame][band] -= share * lost / (root * output);
        }
    }
    return loss;
}

static inline double add_soft_speech_term(TacetLoss* self, float weight) {
    double loss = 0;
    for (size_t first = FIRST_SPEECH_BAND; first < TACET_CRITICAL_BANDS; first += QUARTER_BANDS) {
        loss += add_soft_quarter(self, first, weight / (4 * TACET_LOSS_FRAMES));
    }
    return loss;
}

#endif
