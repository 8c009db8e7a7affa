/// Makes training examples from loops.
#ifndef TACET_TRAIN_MIXER_H
#define TACET_TRAIN_MIXER_H

#include "dsp/filter.h"
#include "train/augmenter.h"

enum {
    TACET_EXAMPLE_HOP = TACET_TRAINING_RATE / TACET_HOPS_A_SECOND,
    TACET_EXAMPLE_HOPS = 816,
    TACET_EXAMPLE_SAMPLES = TACET_EXAMPLE_HOPS * TACET_EXAMPLE_HOP,
    /// The last step is never synthesised.
    TACET_EXAMPLE_CLEANED = TACET_EXAMPLE_SAMPLES - TACET_MAX_STRIDE * TACET_EXAMPLE_HOP,
    TACET_EXAMPLE_LEAD = 2560, ///< Silence for the first frames to reach back into.
};

/// A mixture whose wanted sound has unit power while it lasts.
typedef struct {
    TACET_ALIGNED float samples[TACET_EXAMPLE_LEAD + TACET_EXAMPLE_SAMPLES];
    float wanted[TACET_EXAMPLE_SAMPLES]; ///< The mixture without its noise.
    float clean[TACET_EXAMPLE_SAMPLES];  ///< The target, which may lack the late echo too.
    TacetBands profile;
    bool has_profile;
    TacetTransform transform;
    TacetLimits limits;
    float speech_weight;  ///< Scales the parts of the loss that are made for speech alone.
    size_t bins;          ///< The network hears this many bins, as it would at a lower sample rate.
    float top_hz;         ///< Nothing above this counts in the loss.
    float snr_db;         ///< About what a meter would read; infinite with no wanted sound.
    size_t music_hops[2]; ///< For a detector: music plays from the first up to the second.
    bool music_is_solo;   ///< Nobody speaks over it.
} TacetExample;

/// The loops to draw from.
typedef struct {
    const TacetWantedLoop* wanted;
    const TacetLoop* noises[2];
    const TacetLoop* events; ///< Another noise, if possible one with gaps in it.
    const TacetLoop* music;  ///< NULL if there is none.
} TacetIngredients;

/// The transform that an example is for, and what the mixer needs to make a profile with it.
typedef struct {
    TacetTransform transform;
    TacetStft* stft;
    const TacetFeatureKernels* features;
    TacetBins* scratch;
} TacetProfiler;

/// Mixes at a random SNR, with pauses, changes in the noise, and sometimes a profile.
void tacet_mix_varied(TacetExample* self, TacetDraw* draw, TacetIngredients loops,
                      TacetProfiler profiler);

/// Mixes the wanted loop and the first noise as they are.
void tacet_mix_plain(TacetExample* self, TacetIngredients loops, float snr_db,
                     TacetProfiler profiler);

#endif
