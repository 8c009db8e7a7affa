/// Turns audio into the network's 60 inputs on each tile. Every one is a ratio, so level does not
/// matter. Playback and training share this code.
#ifndef TACET_DSP_FEATURES_H
#define TACET_DSP_FEATURES_H

#include "base/tiles.h"
#include "dsp/floor.h"
#include "dsp/pitch.h"

/// The first row of each input. The first six have a row for each band of a tile.
enum {
    TACET_IN_OVER_NOISE = 0,
    TACET_IN_LEVEL = 8,     ///< Against the recent peak loudness.
    TACET_IN_PERIODIC = 16, ///< Likeness to one pitch period ago.
    TACET_IN_RECENT = 24,   ///< How much of the power is in the newest 10 ms.
    TACET_IN_SMOOTH = 32,   ///< The last 30 ms over the noise.
    TACET_IN_STEADY = 40,   ///< How evenly the phase advances.
    TACET_IN_SLOW = 48,     ///< The last 300 ms over the noise, for each pair of bands.
    TACET_IN_TILE_BELOW = 52,
    TACET_IN_TILE_ABOVE,
    TACET_IN_PITCH_STRENGTH,
    TACET_IN_PITCH_PERIOD,
    TACET_IN_ALL_OVER_NOISE,
    TACET_IN_ALL_LEVEL,
    TACET_IN_HAS_PROFILE,
    TACET_IN_OVER_PROFILE, ///< The tracked floor over the profile.
};

/// One channel's newest frame.
typedef struct {
    TacetBins now;
    TacetBins period_ago; ///< The first TACET_VOICED_BINS, one pitch period earlier.
} TacetFrame;

/// What is tracked of one channel. Zeroed, it has heard nothing.
typedef struct {
    TacetFloor floor;
    TacetPitch pitch;
    TacetBands power; ///< Density.
    float slow[TACET_TILE_BANDS / 2][TACET_TILES];
} TacetFeatures;

/// What the features are drawn from in one hop.
typedef struct {
    const float* end;          ///< Just past the newest sample.
    TacetFrame* frame;         ///< With `now` filled in; `period_ago` is written.
    const TacetBands* profile; ///< Noise density, zero where unknown; or NULL.
    unsigned stride;           ///< Hops from one writing of the features to the next.
} TacetFeatureInput;

typedef struct {
    TacetActivations features;
    float tile_power[TACET_TILES];
} TacetNetworkInput;

/// How many samples before an input's end are read.
static inline size_t tacet_features_reach(const TacetStft* stft) {
    return stft->fft.size + (TACET_PITCH_FRAMES + 1) * stft->hop;
}

typedef struct {
    /// Follows the noise floor and the pitch, in every hop.
    void (*track)(TacetFeatures* self, const TacetPitchTable* table, const TacetBins* spectrum);
    /// Writes the features of the hop that was tracked last.
    void (*write)(TacetFeatures* self, TacetStft* stft, const TacetFeatureInput* audio,
                  TacetNetworkInput* input);
    /// Adds `weight` times a spectrum's power density in each band to `sum`.
    void (*add_power)(const TacetBins* bins, float weight, TacetBands* sum);
} TacetFeatureKernels;

TACET_DECLARE_FOR_CPUS(TacetFeatureKernels, tacet_features);

#endif
