/// Finds the pitch period by matching this frame's low bins against the last three frames'. Each
/// earlier frame answers for the lags within half a hop of its own age: 57 to 400 Hz in all.
#ifndef TACET_DSP_PITCH_H
#define TACET_DSP_PITCH_H

#include "dsp/stft.h"

enum {
    TACET_PITCH_BINS = 48,
    TACET_PITCH_FRAMES = 3,
    TACET_PITCH_SHIFTS = 16, ///< Lags tried on either side of an earlier frame.
    TACET_PITCH_LAGS = 2 * TACET_PITCH_SHIFTS * TACET_PITCH_FRAMES,
    TACET_PAST_FRAMES = 5,
    TACET_PAST_BINS = 64,
};

/// The phase rotation of each bin at each shift.
typedef struct {
    TACET_ALIGNED float cosine[TACET_PITCH_BINS][TACET_PITCH_SHIFTS];
    float sine[TACET_PITCH_BINS][TACET_PITCH_SHIFTS];
    float preference[TACET_PITCH_LAGS]; ///< Makes up for lost overlap, and favours short lags.
} TacetPitchTable;

/// Low bins with their level evened out and noisy ones turned down.
typedef struct {
    TACET_ALIGNED float re[TACET_PAST_BINS];
    float im[TACET_PAST_BINS];
} TacetEvenBins;

/// Zeroed, it has heard nothing.
typedef struct {
    TacetEvenBins frames[TACET_PAST_FRAMES];
    float match[TACET_PITCH_LAGS];
    float energy[TACET_PAST_FRAMES];
    unsigned newest;
    float strength;    ///< From 0 to about 1.
    float period_hops; ///< Below TACET_PITCH_FRAMES + 1.
} TacetPitch;

void tacet_pitch_table_init(TacetPitchTable* self, const TacetStft* stft);

#endif
