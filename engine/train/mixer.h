/// Makes training examples from loops.
#ifndef TACET_TRAIN_MIXER_H
#define TACET_TRAIN_MIXER_H

#include "dsp/features.h"
#include "train/studio.h"

enum {
    TACET_EXAMPLE_HOP = TACET_TRAINING_RATE / TACET_HOPS_A_SECOND,
    TACET_EXAMPLE_HOPS = 816,
    TACET_EXAMPLE_SAMPLES = TACET_EXAMPLE_HOPS * TACET_EXAMPLE_HOP,
    TACET_EXAMPLE_LEAD = 2048, ///< Silence for the first frames to reach back into.
};

/// A mixture whose wanted sound has unit power while it lasts.
typedef struct {
    TACET_ALIGNED float samples[TACET_EXAMPLE_LEAD + TACET_EXAMPLE_SAMPLES];
    float clean[TACET_EXAMPLE_SAMPLES];
    TacetBands profile;
    bool has_profile;
    float heed_speech; ///< Scales the parts of the loss that are made for speech alone.
    size_t bins;       ///< The network hears this many bins, as it would at a lower sample rate.
    float floor;       ///< The least gain, as `reduction` sets it.
    float top_hz;      ///< Nothing above this is judged.
} TacetExample;

/// The loops to draw from.
typedef struct {
    const TacetLoop* wanted;
    const TacetLoop* noises[2];
} TacetIngredients;

/// What the mixer needs to make a profile.
typedef struct {
    TacetStft* stft;
    const TacetFeatureKernels* features;
    TacetBins* scratch;
} TacetProfiler;

/// Mixes at a random SNR, with pauses, changes in the noise, and sometimes a profile.
void tacet_mix_varied(TacetExample* self, TacetDraw* draw, TacetIngredients loops,
                      TacetProfiler profiler);

/// Mixes the wanted loop and the first noise as they are.
void tacet_mix_plain(TacetExample* self, TacetIngredients loops, float snr_db);

#endif
