/// The experiment behind the paper's figures 1c and 1d: a layer of sign neurons with erased edges.
#ifndef TACET_PAPERS_CODED_ERASURES_H
#define TACET_PAPERS_CODED_ERASURES_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_OUTPUTS = 20 };

/// Which edges may be erased.
typedef enum {
    UNCODED,        ///< Those of W.
    CODED,          ///< Those of A'W, which leave the middle layer.
    CODED_AND_CODE, ///< Those of G as well, which enter it.
    LAYOUTS,
} Layout;

typedef struct {
    Layout layout;
    size_t outputs; ///< The paper's k.
    float chance;
    size_t patterns; ///< Of erasures, for each network.
    size_t networks; ///< Draws of W, G and the inputs, the same for every layout and chance.
    uint64_t seed;
} Experiment;

/// The share of inputs for which every output is right, averaged over the networks.
typedef struct {
    double average; ///< Over the patterns.
    double worst;
} Accuracy;

Accuracy experiment_run(const Experiment* self);

#endif
