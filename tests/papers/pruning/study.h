/// Trains one network, prunes it one way and another with no retraining, and measures the error.
#ifndef TACET_PAPERS_PRUNING_STUDY_H
#define TACET_PAPERS_PRUNING_STUDY_H

#include "tone.h"

enum {
    WORST_SNR_DB = -3,
    SNRS = 5, ///< 1 dB apart.
    PRUNING_STEP = 100,
    STEPS = TACET_CONNECTIONS / PRUNING_STEP + 1,
};

typedef enum { MAGNITUDE, BRAIN_DAMAGE, METHODS } Method;

/// Mean squared errors: [SNR][connections pruned, in steps].
typedef struct {
    double at[SNRS][STEPS];
} Curves;

typedef struct {
    size_t training_batches;
    size_t test_batches; ///< At each SNR.
    size_t plain_epochs;
    size_t rprop_epochs;
} Plan;

void study_run(const Plan* plan, TacetRandom random, Curves curves[METHODS]);

/// The last step before the error at one SNR first passes `limit`; -1 if it starts above it.
int curves_reach(const Curves* self, size_t snr, double limit);

/// The paper's point X: the last step within 0.1 dB of the whole network, at the worst SNR.
int curves_knee(const Curves* self);

/// The per cent of the knee's connections that can go at an SNR, if the error may be `allowance`
/// times the knee's. The paper's rule is an allowance of 1.
double curves_saving(const Curves* self, size_t snr, double allowance);

#endif
