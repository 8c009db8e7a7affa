/// The loss term for loudness in critical bands, after the disturbance model of ITU-T P.862: what
/// is added counts for more than what is lost, and the worst moments count most.
#ifndef TACET_TRAIN_LOUDNESS_VEC_H
#define TACET_TRAIN_LOUDNESS_VEC_H

#include "base/vector.h"
#include "train/loss.h"

#include <math.h>

enum { CRITICAL_VECTORS = TACET_CRITICAL_BANDS / LANES, MOMENT_FRAMES = 20 };

/// Power of 1 is played 77 dB above the threshold of hearing.
static const float playback_power = 5e7F;
static const float loudness_exponent = 0.23F;

/// One frame's disturbance, with its gradient for the output's power in each band.
typedef struct {
    Vec slope[CRITICAL_VECTORS];
    float size;
} Disturbance;

static inline float critical_total(const float* power) {
    Vec sum = vec_all(0);
    for (size_t band = 0; band < TACET_CRITICAL_BANDS; band += LANES) {
        sum += vec_load(power + band);
    }
    return playback_power * vec_total(sum)[0];
}

static inline Vec loudness_of(Vec power) {
    return 0.19F * vec_exp2(loudness_exponent * vec_log2(power + 1.0F));
}

/// A listener makes up for a frame's overall level, so that is matched before the comparison.
static inline void disturb(const float* clean, const float* output, Disturbance* any,
                           Disturbance* added) {
    const float output_total = critical_total(output) + 5e3F;
    const float match = (critical_total(clean) + 5e3F) / output_total;
    const float gain = fminf(fmaxf(match, 3e-3F), 5);
    Vec squares = vec_all(0);
    Vec sum = vec_all(0);
    Vec any_pull = vec_all(0);
    Vec added_pull = vec_all(0);
    for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
        const Vec wanted = playback_power * vec_load(clean + v * LANES);
        const Vec got = gain * playback_power * vec_load(output + v * LANES);
        const Vec wanted_loudness = loudness_of(wanted);
        const Vec loudness = loudness_of(got);
        const Vec over = vec_max(loudness - 1.25F * wanted_loudness, vec_all(0));
        const Vec under = vec_min(1.25F * loudness - wanted_loudness, vec_all(0));
        const Vec loudness_slope = loudness_exponent * loudness / (got + 1.0F);
        const Vec ratio = vec_min((got + 50.0F) / (4.0F * (wanted + 50.0F)), vec_all(1e3F));
        const Vec novelty = 1.0F - 1.0F / (1.0F + ratio * ratio * ratio);
        squares += over * over + under * under;
        sum += over * novelty;
        any->slope[v] = (over + 1.25F * under) * loudness_slope;
        added->slope[v] = novelty * (vec_select(over > 0, loudness_slope, vec_all(0)) +
                                     over * 3.0F * (1.0F - novelty) / (got + 50.0F));
        any_pull += any->slope[v] * got;
        added_pull += added->slope[v] * got;
    }
    any->size = sqrtf(vec_total(squares)[0] + 1e-3F);
    added->size = vec_total(sum)[0] + 1e-2F;
    const float pull = gain == match ? 1 / output_total : 0;
    for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
        any->slope[v] =
            playback_power * (gain * any->slope[v] - pull * vec_total(any_pull)) / any->size;
        added->slope[v] = playback_power * (gain * added->slope[v] - pull * vec_total(added_pull));
    }
}

/// Takes a high norm over each third of a second, and the root mean square of those.
static inline double add_worst_moments(const Disturbance* frames, double weight,
                                       TacetBandTrack* slope) {
    enum { STRIDE = MOMENT_FRAMES / 2, MOMENTS = TACET_LOSS_FRAMES / STRIDE - 1 };
    double cubes[TACET_LOSS_FRAMES];
    double shares[TACET_LOSS_FRAMES] = {0};
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        const double size = (double)frames[frame].size;
        cubes[frame] = size * size * size;
    }
    double squares = 0;
    for (size_t start = 0; start < (size_t)MOMENTS * STRIDE; start += STRIDE) {
        double mean = 0;
        for (size_t frame = start; frame < start + MOMENT_FRAMES; ++frame) {
            mean += cubes[frame] * cubes[frame] / MOMENT_FRAMES;
        }
        const double square = cbrt(mean);
        squares += square / MOMENTS;
        for (size_t frame = start; frame < start + MOMENT_FRAMES; ++frame) {
            shares[frame] +=
                square / mean * cubes[frame] * cubes[frame] / (MOMENTS * MOMENT_FRAMES);
        }
    }
    const double total = sqrt(squares);
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        const float factor = (float)(weight * shares[frame] / (total * (double)frames[frame].size));
        for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
            float* at = slope->at[frame] + v * LANES;
            vec_store(at, vec_load(at) + factor * frames[frame].slope[v]);
        }
    }
    return weight * total;
}

static inline double add_loudness_term(TacetLoss* self, double weight) {
    Disturbance any[TACET_LOSS_FRAMES];
    Disturbance added[TACET_LOSS_FRAMES];
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        disturb(self->clean_power.at[frame], self->output_power.at[frame], &any[frame],
                &added[frame]);
    }
    return add_worst_moments(any, 0.2 * weight, &self->power_slope) +
           add_worst_moments(added, 0.06 * weight, &self->power_slope);
}

#endif
