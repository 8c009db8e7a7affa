/// Follows the phase of the mains, which every harmonic shares.
///
/// Kalman filters of phase, frequency and drift run side by side, each expecting a different amount
/// of drift. They are mixed by how well each has predicted, so a steady grid is averaged over
/// seconds and a wandering generator is still followed.
#ifndef TACET_HUM_PHASE_H
#define TACET_HUM_PHASE_H

enum { TACET_PHASE_FILTERS = 4 };

typedef struct {
    double state[3]; ///< Radians, and their first and second derivatives in seconds.
    double covariance[3][3];
    double log_likelihood;
} TacetPhaseFilter;

typedef struct {
    TacetPhaseFilter filters[TACET_PHASE_FILTERS];
    double phase;    ///< In radians.
    double speed;    ///< In radians a second.
    double variance; ///< Of `phase`.
} TacetMainsPhase;

/// Starts at phase zero, with a frequency that is known to about `doubt_hz`.
void tacet_mains_phase_start(TacetMainsPhase* self, double frequency_hz, double doubt_hz);

/// Moves on by `seconds`, or back if that is negative.
void tacet_mains_phase_predict(TacetMainsPhase* self, double seconds);

/// Takes a measurement: the true phase is `error` ahead of `phase`, with that variance.
void tacet_mains_phase_correct(TacetMainsPhase* self, double error, double variance);

#endif
