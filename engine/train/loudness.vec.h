/// The loss term for loudness in critical bands, after the disturbance model of ITU-T P.862: what
/// is added counts for more than what is lost, and the worst moments count most. That model also
/// forgives a lasting change of tone. This one must not, or the network learns to make one.
#ifndef TACET_TRAIN_LOUDNESS_VEC_H
#define TACET_TRAIN_LOUDNESS_VEC_H

#include "train/level_match.vec.h"

enum { MOMENT_FRAMES = 20 };

static const float loudness_exponent = 0.23F;
static const float masked_ratio = 1.25F; ///< Loudness within this ratio sounds the same.
static const float faint_addition = 50;

/// One kind of disturbance over an example.
typedef struct {
    float weight;
    float ceiling; ///< A frame that is spoiled already can get little worse.
    float size[TACET_LOSS_FRAMES];
    float gradient[TACET_LOSS_FRAMES];
} Disturbance;

/// How the output differs in one frame, and the gradient of that for its power as it is heard.
typedef struct {
    Critical any_gradient;
    Critical added_gradient;
    float any;
    float added;
} Difference;

static inline Vec loudness_of(Vec power) {
    return 0.19F * vec_exp2(loudness_exponent * vec_log2(power + 1.0F));
}

static inline Difference compare(Critical clean, Critical output) {
    Difference self;
    Vec squares = vec_all(0);
    Vec sum = vec_all(0);
    for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
        const Vec wanted = loudness_of(clean.at[v]);
        const Vec got = loudness_of(output.at[v]);
        const Vec over = vec_max(got - masked_ratio * wanted, vec_all(0));
        const Vec under = vec_min(masked_ratio * got - wanted, vec_all(0));
        // Near 1 where the output holds a sound that the clean one does not.
        const Vec raised = output.at[v] + faint_addition;
        const Vec ratio = vec_min(raised / (4.0F * (clean.at[v] + faint_addition)), vec_all(1e3F));
        const Vec novelty = 1.0F - 1.0F / (1.0F + ratio * ratio * ratio);
        squares += over * over + under * under;
        sum += over * novelty;

        const Vec got_gradient = loudness_exponent * got / (output.at[v] + 1.0F);
        self.any_gradient.at[v] = (over + masked_ratio * under) * got_gradient;
        self.added_gradient.at[v] = novelty * (vec_select(over > 0, got_gradient, vec_all(0)) +
                                               over * 3.0F * (1.0F - novelty) / raised);
    }
    self.any = sqrtf(vec_total(squares)[0] + 1e-2F);
    self.added = vec_total(sum)[0] + 1e-2F;
    for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
        self.any_gradient.at[v] /= self.any;
    }
    return self;
}

/// Takes a high norm over each third of a second, and the root mean square of those. Writes the
/// gradient for each frame's size.
static inline double aggregate_frames(Disturbance* self) {
    enum { STRIDE = MOMENT_FRAMES / 2, MOMENTS = TACET_LOSS_FRAMES / STRIDE - 1 };
    double eased[TACET_LOSS_FRAMES]; // The square of what the ceiling multiplies a size by.
    double sixths[TACET_LOSS_FRAMES];
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        const double square = (double)(self->size[frame] * self->size[frame]);
        eased[frame] = 1 / (1 + square / (double)(self->ceiling * self->ceiling));
        sixths[frame] = pow(eased[frame] * square, 3);
    }
    double shares[TACET_LOSS_FRAMES] = {0};
    double squares = 0;
    for (size_t start = 0; start < (size_t)MOMENTS * STRIDE; start += STRIDE) {
        double sum = 0;
        for (size_t frame = start; frame < start + MOMENT_FRAMES; ++frame) {
            sum += sixths[frame];
        }
        const double square = cbrt(sum / MOMENT_FRAMES) / MOMENTS;
        squares += square;
        for (size_t frame = start; frame < start + MOMENT_FRAMES; ++frame) {
            shares[frame] += square * sixths[frame] / sum;
        }
    }
    const double loss = (double)self->weight * sqrt(squares);
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        self->gradient[frame] =
            (float)(loss * shares[frame] / squares * eased[frame]) / self->size[frame];
    }
    return loss;
}

static inline double add_loudness_term(TacetLoss* self, float weight) {
    LevelMatch level_match;
    Difference differences[TACET_LOSS_FRAMES];
    Disturbance any = {.weight = 0.2F * weight, .ceiling = 31.5F};
    Disturbance added = {.weight = 0.155F * weight, .ceiling = 12.6F};
    level_match_init(&level_match, self);
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        differences[frame] =
            compare(calibrated(&self->clean_power, frame, 1),
                    calibrated(&self->output_power, frame, level_match.gain[frame]));
        any.size[frame] = differences[frame].any;
        added.size[frame] = differences[frame].added;
    }
    const double loss = aggregate_frames(&any) + aggregate_frames(&added);
    Critical gradients[TACET_LOSS_FRAMES];
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        for (size_t v = 0; v < CRITICAL_VECTORS; ++v) {
            gradients[frame].at[v] =
                any.gradient[frame] * differences[frame].any_gradient.at[v] +
                added.gradient[frame] * differences[frame].added_gradient.at[v];
        }
    }
    level_match_backward(&level_match, gradients, self);
    return loss;
}

#endif
