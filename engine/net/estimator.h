/// The step from a frame's spectrum to its gains, which playback and training both call.
#ifndef TACET_NET_ESTIMATOR_H
#define TACET_NET_ESTIMATOR_H

#include "net/network.h"

/// What estimators on one thread share.
typedef struct {
    TacetStft stft;
    TacetPitchTable pitch_table;
    TacetWorkspace workspace;
    const TacetFeatureKernels* features;
    const TacetNetworkKernel* network;
} TacetAnalyser;

/// One model's view of a channel. Zeroed, it has heard nothing.
typedef struct {
    TacetNetworkState state;
    TacetNetworkOutput output;
    bool has_output;
} TacetInference;

/// What is known of one channel. Zeroed, it has heard nothing.
typedef struct {
    TacetFeatures features;
    TacetNetworkInput input;
    TacetInference inference;
    unsigned detector_clock; ///< Hops since a detector was due.
    bool has_input;          ///< From the last step.
} TacetEstimator;

/// One hop of a channel.
typedef struct {
    TacetFeatureInput audio;
    bool has_sound;
    bool ends_frame; ///< Gains are wanted now: once in the transform's stride.
} TacetHop;

/// `cpu` is resolved. Free with tacet_fft_destroy on its `stft.fft`.
bool tacet_analyser_init(TacetAnalyser* self, TacetTransform transform, double rate_hz,
                         TacetCpu cpu);

/// Returns whether the model ran. With no `runner` it only follows the features. Digital silence
/// changes nothing that is known, and untrusted weights change no gain.
bool tacet_estimator_step(TacetEstimator* self, TacetAnalyser* analyser, const TacetHop* hop,
                          const TacetRunner* runner);

/// Runs a further model on the last step's features, if it is due. Returns whether it ran.
bool tacet_estimator_infer(const TacetEstimator* self, TacetAnalyser* analyser,
                           const TacetRunner* runner, TacetInference* inference);

/// Hops from one run of a model to the next.
static inline unsigned tacet_model_stride(TacetShape shape, const TacetStft* stft) {
    return shape.purpose == TACET_DETECTS_MUSIC ? TACET_DETECTOR_HOPS : stft->stride;
}

#endif
