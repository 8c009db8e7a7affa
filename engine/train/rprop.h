/// Resilient backpropagation (Riedmiller and Braun, "A Direct Adaptive Method for Faster
/// Backpropagation Learning", 1993). Each weight has its own step, which grows while its gradient
/// keeps its sign and shrinks when the sign turns; the gradient's size plays no part.
#ifndef TACET_TRAIN_RPROP_H
#define TACET_TRAIN_RPROP_H

#include <stddef.h>

/// One weight's state. Zeroed, it starts at the least step.
typedef struct {
    float step;
    float mean_gradient; ///< The last gradient, or with `momentum` the running mean.
} TacetRpropState;

/// The textbook's rule is {1.2, 0.5, ...} with no `momentum`.
typedef struct {
    float grow;
    float shrink;
    float least_step;
    float most_step;
    /// For fresh batches: a weight moves against the running mean of its gradient, which keeps
    /// this share of its past at each step.
    float momentum;
} TacetRpropRule;

void tacet_rprop_update(const TacetRpropRule* rule, const float* gradient, size_t count,
                        TacetRpropState* states, float* weights);

#endif
