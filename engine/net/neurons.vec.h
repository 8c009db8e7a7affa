/// The activation functions, which the backward pass must match.
#ifndef TACET_NET_NEURONS_VEC_H
#define TACET_NET_NEURONS_VEC_H

#include "base/vector.h"
#include "net/network.h"

/// No healthy sum comes near this; it tames those of damaged weights.
static const float sum_limit = 100;
/// Lets weights within the grid's range drive a sigmoid to its ends.
static const float sigmoid_drive = 3;
static const float most_rotation = 3;
static const float most_comb = 0.75F;

static inline Vec bounded(Vec sum) {
    return vec_clamp(sum, -sum_limit, sum_limit);
}

static inline Vec relu(Vec sum) {
    return vec_clamp(sum, 0, sum_limit);
}

static inline Vec sigmoid(Vec sum) {
    return vec_sigmoid(sigmoid_drive * sum);
}

/// The derivative of `sigmoid` where it gave `value`.
static inline Vec sigmoid_derivative(Vec value) {
    return sigmoid_drive * 0.69314718F * value * (1.0F - value);
}

/// The least leak of an integrator that steps once in `stride` hops: it forgets in about a second.
static inline float least_leak(unsigned stride) {
    return 0.005F * (float)stride;
}

static inline Vec leak(Vec gate, float least) {
    return least + (1 - least) * gate;
}

static inline Vec share_of_power(Vec sum) {
    return vec_exp2(vec_clamp(sigmoid_drive * sum, -30, 4));
}

/// The logit of a band's gain before smoothing.
static inline Vec band_logit(const TacetActivations* outputs, Vec over_noise, bool has_less,
                             size_t place, size_t tile) {
    const Vec logit = vec_load(&outputs->at[TACET_OUT_LOGIT + place][tile]) +
                      vec_load(&outputs->at[TACET_OUT_SNR_WEIGHT + place][tile]) * over_noise +
                      relu(vec_load(&outputs->at[TACET_OUT_MORE + place][tile]));
    return has_less ? logit - relu(vec_load(&outputs->at[TACET_OUT_LESS + place][tile])) : logit;
}

#endif
