/// Follows one candidate for hum from frame to frame, and decides whether it is hum.
#ifndef TACET_HUM_TRACKER_H
#define TACET_HUM_TRACKER_H

#include "hum/harmonics.h"
#include "hum/phase.h"
#include "hum/search.h"

typedef enum {
    TACET_HUM_ABSENT, ///< Nothing is followed.
    TACET_HUM_TRIAL,  ///< A candidate is followed, and not cancelled.
    TACET_HUM_LOCKED,
} TacetHumStage;

typedef struct {
    TacetHarmonics harmonics;
    TacetMainsPhase mains; ///< At the middle of the last frame.
    double rate_hz;
    double nominal_hz;
    double slip_hz; ///< How fast the first harmonic has been rotating against `mains`.
    size_t frame_length;
    TacetHumStage stage;
    unsigned frames;         ///< Since the trial began; stops counting at its limit.
    unsigned steady_frames;  ///< For which the candidate has had some evidence.
    unsigned covered_frames; ///< Of those, how many had a louder sound over it.
    float background;        ///< The least power of other sound in the steady frames.
    float harm;              ///< A cumulative sum of evidence against the lock.
    const TacetSinusoidKernels* sinusoids;
    const TacetHarmonicKernels* run;
} TacetHumTracker;

void tacet_hum_tracker_init(TacetHumTracker* self, double rate_hz, TacetCpu cpu);

/// Begins a trial, and sets `frame_length`.
void tacet_hum_tracker_start(TacetHumTracker* self, TacetHumCandidate candidate);

/// Takes the frame that lies `advance` samples after the last one, or before it if negative.
void tacet_hum_tracker_update(TacetHumTracker* self, const float* frame, double advance);

/// The fundamental at `offset` samples from the last frame's first sample.
TacetOscillator tacet_hum_tracker_oscillator(const TacetHumTracker* self, double offset);

/// How far the fundamental is from 50 or 60 Hz.
double tacet_hum_tracker_offset_hz(const TacetHumTracker* self);

#endif
