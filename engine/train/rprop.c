#include "train/rprop.h"
#include "train/tune.h"

void tacet_rprop_update(const TacetRpropRule* rule, const float* gradient, size_t count,
                        TacetRpropState* states, float* weights) {
    const int mode = (int)TUNE(MODE, 0);
    for (size_t i = 0; i < count; ++i) {
        TacetRpropState* state = &states[i];
        const float before = state->trend;
        state->trend = gradient[i] + rule->trend_memory * (before - gradient[i]);
        const float agreement = mode == 0   ? gradient[i] * before
                                : mode == 1 ? state->trend * before
                                            : gradient[i] * state->last_gradient;
        const float step = state->step * (agreement > 0   ? rule->grow
                                          : agreement < 0 ? rule->shrink
                                                          : 1);
        state->step = step < rule->least_step  ? rule->least_step
                      : step > rule->most_step ? rule->most_step
                                               : step;
        if (mode == 9) {
            state->last_gradient += 0.01F * (gradient[i] * gradient[i] - state->last_gradient);
            weights[i] -= 3 * rule->least_step * state->trend /
                          (__builtin_sqrtf(state->last_gradient) + 1e-12F);
            continue;
        }
        state->last_gradient = gradient[i];
        weights[i] += state->trend > 0 ? -state->step : state->trend < 0 ? state->step : 0;
    }
}
