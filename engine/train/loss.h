/// How far the cleaned samples are from the clean ones, and the gradient of that.
///
/// It is taken after synthesis, on ordinary 32 ms frames, so the network learns to make up for its
/// short synthesis window. Five terms add up: the error of compressed spectra, the error in
/// decibels, the difference in loudness in critical bands, the mismatch of third-octave envelopes,
/// and the level lost by soft speech.
#ifndef TACET_TRAIN_LOSS_H
#define TACET_TRAIN_LOSS_H

#include "train/mixer.h"

enum {
    TACET_LOSS_SIZE = 1536,
    TACET_LOSS_HOP = TACET_LOSS_SIZE / 2,
    TACET_LOSS_BINS = 640, ///< 20 kHz
    TACET_LOSS_FRAMES = TACET_EXAMPLE_CLEANED / TACET_LOSS_HOP - 1,
    TACET_CRITICAL_BANDS = 48,
    TACET_THIRD_OCTAVES = 16,
    TACET_LOSS_BANDS = TACET_CRITICAL_BANDS + TACET_THIRD_OCTAVES,
};

/// A value for each critical band, then each third octave, in each frame.
typedef struct {
    TACET_ALIGNED float at[TACET_LOSS_FRAMES][TACET_LOSS_BANDS];
} TacetBandTrack;

typedef struct {
    TACET_ALIGNED float re[TACET_LOSS_BINS];
    float im[TACET_LOSS_BINS];
} TacetLossBins;

typedef struct {
    TacetFft fft;
    TacetBins bins;
    TACET_ALIGNED float window[TACET_LOSS_SIZE]; ///< Bins' powers sum to the samples' power.
    float importance[TACET_LOSS_BINS];
    uint16_t band_start[TACET_LOSS_BANDS];
    uint16_t band_end[TACET_LOSS_BANDS];
    TacetLossBins clean[TACET_LOSS_FRAMES];
    TacetLossBins output[TACET_LOSS_FRAMES];
    TacetBandTrack clean_power;
    TacetBandTrack output_power;
    TacetBandTrack noise_power;    ///< Of all that is to go, late echo too.
    TacetBandTrack power_gradient; ///< The gradient for `output_power`.
} TacetLoss;

/// Free with tacet_fft_destroy on its `fft`.
bool tacet_loss_init(TacetLoss* self, TacetCpu cpu);

typedef struct {
    /// Returns the loss, and writes its gradient for each sample of `output`.
    double (*evaluate)(TacetLoss* self, const TacetExample* example, const float* output,
                       float* gradient);
} TacetLossKernel;

TACET_DECLARE_FOR_CPUS(TacetLossKernel, tacet_loss);

#endif
