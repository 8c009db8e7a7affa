#include "train/rprop.h"

void tacet_rprop_update(const TacetRpropRule* rule, const float* gradient, size_t count,
                        TacetRpropState* states, float* weights) {
    for (size_t i = 0; i < count; ++i) {
        TacetRpropState* state = &states[i];
        const float agreement = gradient[i] * state->mean_gradient;
        const float step = state->step * (agreement > 0   ? rule->grow
                                          : agreement < 0 ? rule->shrink
                                                          : 1);
        state->step = step < rule->least_step  ? rule->least_step
                      : step > rule->most_step ? rule->most_step
                                               : step;
        state->mean_gradient = gradient[i] + rule->momentum * (state->mean_gradient - gradient[i]);
        weights[i] += state->mean_gradient > 0   ? -state->step
                      : state->mean_gradient < 0 ? state->step
                                                 : 0;
    }
}
