/// The loss term for intelligibility: one less the correlation of each third octave's envelope with
/// the clean one, over stretches of 384 ms.
#ifndef TACET_TRAIN_ENVELOPE_VEC_H
#define TACET_TRAIN_ENVELOPE_VEC_H

#include "base/vector.h"
#include "train/loss.h"

enum { STRETCH_FRAMES = 24, STRETCH_STRIDE = 6 };

/// Writes the envelope less its mean, and returns the mean.
static inline Vec centred_envelope(const TacetBandTrack* power, size_t start, size_t band,
                                   Vec* envelope) {
    Vec mean = vec_all(0);
    for (size_t i = 0; i < STRETCH_FRAMES; ++i) {
        envelope[i] = vec_sqrt(vec_load(power->at[start + i] + band) + 1e-7F);
        mean += envelope[i] * (1.0F / STRETCH_FRAMES);
    }
    for (size_t i = 0; i < STRETCH_FRAMES; ++i) {
        envelope[i] -= mean;
    }
    return mean;
}

static inline float add_stretch(TacetLoss* self, size_t start, size_t band, float weight) {
    Vec clean[STRETCH_FRAMES];
    Vec output[STRETCH_FRAMES];
    centred_envelope(&self->clean_power, start, band, clean);
    const Vec mean = centred_envelope(&self->output_power, start, band, output);
    Vec clean_squares = vec_all(1e-7F);
    Vec output_squares = vec_all(1e-7F);
    Vec products = vec_all(0);
    for (size_t i = 0; i < STRETCH_FRAMES; ++i) {
        clean_squares += clean[i] * clean[i];
        output_squares += output[i] * output[i];
        products += clean[i] * output[i];
    }
    // A band that is next to silent has no envelope to keep.
    const Vec heard = weight * clean_squares / (clean_squares + 1e-3F);
    const Vec scale = heard / vec_sqrt(clean_squares * output_squares);
    for (size_t i = 0; i < STRETCH_FRAMES; ++i) {
        float* gradient = self->power_gradient.at[start + i] + band;
        const Vec for_envelope = scale * (products / output_squares * output[i] - clean[i]);
        vec_store(gradient, vec_load(gradient) + 0.5F * for_envelope / (output[i] + mean));
    }
    return vec_total(heard - scale * products)[0];
}

static inline double add_envelope_term(TacetLoss* self, float weight) {
    enum { STRETCHES = (TACET_LOSS_FRAMES - STRETCH_FRAMES) / STRETCH_STRIDE + 1 };
    double loss = 0;
    for (size_t stretch = 0; stretch < STRETCHES; ++stretch) {
        for (size_t band = TACET_CRITICAL_BANDS; band < TACET_LOSS_BANDS; band += LANES) {
            loss += (double)add_stretch(self, stretch * STRETCH_STRIDE, band,
                                        weight / (STRETCHES * TACET_THIRD_OCTAVES));
        }
    }
    return loss;
}

#endif
