/// Controls that move without a click.
#ifndef TACET_DSP_GLIDE_H
#define TACET_DSP_GLIDE_H

/// Moves `value` towards `target` by at most `step`, and lands on it exactly.
static inline float tacet_glide(float value, float target, float step) {
    return value < target - step ? value + step : value > target + step ? value - step : target;
}

#endif
