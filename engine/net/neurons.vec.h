/// The neurons' response curves, which the backward pass must match.
#ifndef TACET_NET_NEURONS_VEC_H
#define TACET_NET_NEURONS_VEC_H

#include "base/vector.h"
#include "net/network.h"

/// No healthy sum comes near this; it tames those of damaged weights.
static const float sum_limit = 100;
/// Lets weights within the grid's range drive a sigmoid to its ends.
static const float sigmoid_drive = 3;
/// Every memory fades within about a second.
static const float slowest_pace = 0.005F;
static const float most_turn = 3;
static const float most_comb = 0.75F;

static inline Vec bounded(Vec sum) {
    return vec_clamp(sum, -sum_limit, sum_limit);
}

static inline Vec rectified(Vec sum) {
    return vec_clamp(sum, 0, sum_limit);
}

static inline Vec squashed(Vec sum) {
    return vec_sigmoid(sigmoid_drive * sum);
}

/// The slope of `squashed` where it gave `value`.
static inline Vec squashed_slope(Vec value) {
    return sigmoid_drive * 0.69314718F * value * (1.0F - value);
}

static inline Vec pace(Vec squashed_sum) {
    return slowest_pace + (1 - slowest_pace) * squashed_sum;
}

static inline Vec share_of_power(Vec sum) {
    return vec_exp2(vec_clamp(sigmoid_drive * sum, -30, 4));
}

/// The log odds of a band's gain before smoothing.
static inline Vec band_odds(const TacetActivity* outputs, const TacetActivity* features,
                            Vec all_odds, size_t place, size_t tile) {
    const Vec over_noise = vec_load(&features->at[TACET_IN_OVER_NOISE + place][tile]);
    return bounded(all_odds + vec_load(&outputs->at[TACET_OUT_ODDS + place][tile]) +
                   vec_load(&outputs->at[TACET_OUT_SLOPE + place][tile]) * over_noise +
                   rectified(vec_load(&outputs->at[TACET_OUT_MORE + place][tile])) -
                   rectified(vec_load(&outputs->at[TACET_OUT_LESS + place][tile])));
}

#endif
