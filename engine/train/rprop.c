#include "train/rprop.h"

void tacet_rprop_update(const TacetRpropRule* rule, const float* gradient, size_t count,
                        TacetRpropState* states, float* weights) {
    for (size_t i = 0; i < count; ++i) {
        TacetRpropState* state = &states[i];
        const float agreement = gradient[i] * state->trend;
        const float step = state->step * (agreement > 0   ? rule->grow
                                          : agreement < 0 ? rule->shrink
                                                          : 1);
        state->step = step < rule->least_step  ? rule->least_step
                      : step > rule->most_step ? rule->most_step
                                               : step;
        state->trend = gradient[i] + rule->trend_memory * (state->trend - gradient[i]);
        weights[i] += state->trend > 0 ? -state->step : state->trend < 0 ? state->step : 0;
    }
}
