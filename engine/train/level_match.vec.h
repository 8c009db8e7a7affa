/// Plays the clean sound and the output to a listener, who makes up for each moment's overall level
/// before comparing them.
#ifndef TACET_TRAIN_LEVEL_MATCH_VEC_H
#define TACET_TRAIN_LEVEL_MATCH_VEC_H

#include "base/vector.h"
#include "train/loss.h"

#include <math.h>

enum { CRITICAL_VECTORS = TACET_CRITICAL_BANDS / LANES };

/// Powers here are multiples of the threshold of hearing; this is an example's power of 1.
static const float calibration = 6e9F;
static const float faint_frame = 5e3F;
static const float silent_frame = 5.1e3F;
static const float least_gain = 3e-4F;
static const float least_gain_in_silence = 0.5F; ///< Noise that is left in a pause stands out.
static const float most_gain = 1.15F;            ///< More would let the network turn speech down.
static const float gain_memory = 0.2F;

/// A value for each critical band.
typedef struct {
    Vec at[CRITICAL_VECTORS];
} Critical;

typedef struct {
    float match[TACET_LOSS_FRAMES]; ///< The gain that would make the output as loud as the clean.
    float smooth[TACET_LOSS_FRAMES];
    float gain[TACET_LOSS_FRAMES]; ///< What the output's power is multiplied by.
} LevelMatch;

static inline Critical calibrated(const TacetBandTrack* power, size_t frame, float gain) {
    Critical bands;
    for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
        bands.at[v] = gain * calibration * vec_load(power->at[frame] + v * LANES);
    }
    return bands;
}

static inline float calibrated_total(const TacetBandTrack* power, size_t frame) {
    const Critical bands = calibrated(power, frame, 1);
    Vec sum = vec_all(0);
    for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
        sum += bands.at[v];
    }
    return vec_total(sum)[0] + faint_frame;
}

static inline void level_match_init(LevelMatch* self, const TacetLoss* loss) {
    float smooth = 0;
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        const float clean = calibrated_total(&loss->clean_power, frame);
        self->match[frame] = clean / calibrated_total(&loss->output_power, frame);
        self->smooth[frame] = smooth =
            gain_memory * smooth + (1 - gain_memory) * self->match[frame];
        const float least = clean < silent_frame ? least_gain_in_silence : least_gain;
        self->gain[frame] = fminf(fmaxf(smooth, least), most_gain);
    }
}

/// Takes the gradient for the output as it is heard in each frame back to its power.
static inline void level_match_backward(const LevelMatch* self, const Critical* gradients,
                                        TacetLoss* loss) {
    float gain_gradient = 0;
    for (size_t frame = TACET_LOSS_FRAMES; frame-- > 0;) {
        const Critical output = calibrated(&loss->output_power, frame, 1);
        const float gain = self->gain[frame];
        Vec products = vec_all(0);
        for (size_t v = 0; gain == self->smooth[frame] && v < CRITICAL_VECTORS; ++v) {
            products += gradients[frame].at[v] * output.at[v];
        }
        gain_gradient = gain_memory * gain_gradient + vec_total(products)[0];
        const float pull = (1 - gain_memory) * gain_gradient * self->match[frame] /
                           calibrated_total(&loss->output_power, frame);
        for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
            float* at = loss->power_gradient.at[frame] + v * LANES;
            vec_store(at, vec_load(at) + calibration * (gain * gradients[frame].at[v] - pull));
        }
    }
}

#endif
