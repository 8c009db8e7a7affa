/// What a denoiser holds. denoiser.c runs the signal path, denoiser_setup.c makes and resets it,
/// and denoiser_controls.c is how callers steer and watch it.
#ifndef TACET_DENOISER_STATE_H
#define TACET_DENOISER_STATE_H

#include "dsp/gate.h"
#include "dsp/noise_profile.h"
#include "dsp/snr.h"
#include "guard/guard.h"
#include "net/network.h"
#include "prune/controller.h"

#include <tacet/denoiser.h>

enum {
    /// The history slides back once in this many hops, and not after each.
    TACET_SLIDE_HOPS = 8,
    TACET_HISTORY = TACET_MAX_FFT + (TACET_PITCH_FRAMES + TACET_SLIDE_HOPS + 1) * TACET_HOP_ROOM,
};

/// One channel's audio in flight.
typedef struct {
    /// The newest hop, which is being filled, starts at the denoiser's `newest`.
    TACET_ALIGNED float history[TACET_HISTORY];
    float overlap[TACET_HOP_ROOM];
    float removed[TACET_HOP_ROOM]; ///< This and `output` are handed out while the next hop fills.
    float output[TACET_HOP_ROOM];
    TacetFrame frame;
    bool has_sound;
} TacetChannel;

/// What is known and decided about one channel, or two linked ones. Zeroed, it has heard nothing.
typedef struct {
    TacetFeatures features;
    TacetNetworkMemory memory;
    TacetVerdict verdict;
    TacetSnr snr;
    TacetGate gate;
    TacetLimits limits;
    float share_left; ///< Of the input's power, smoothed for the meter.
    bool has_sound;
    bool has_verdict;
} TacetListener;

/// Where the gliding controls have got to.
typedef struct {
    float reduction_db;
    float floor; ///< The same as a gain.
    float gate_db;
    float wet;
    float listen;
} TacetGlides;

struct TacetDenoiser {
    TacetStft stft;
    TacetPitchTable pitch_table;
    TacetPass pass;
    TacetBins scratch;
    TacetListener listeners[TACET_MAX_CHANNELS];
    TacetNoiseProfile profiles[TACET_MAX_CHANNELS];
    TacetBands linked_profile;

    const TacetFeatureKernels* features;
    const TacetNetworkKernel* network;
    const TacetFilterKernels* filter;
    TacetGuard* guard;
    const TacetModel* models[TACET_MODEL_COUNT];
    TacetModel* own_models[TACET_MODEL_COUNT];
    size_t model_count;
    size_t channel_count;
    size_t kept; ///< Samples of history that the next hop needs.

    TacetControls controls;
    float budget_share; ///< Negative when the controller decides.
    unsigned profiles_learned;

    TacetGlides glides;
    TacetController controller;
    size_t model;
    size_t newest;
    size_t filled; ///< Samples in the newest hop.
    unsigned budget;
    bool linked;
    bool started;
    bool has_heard; ///< Anything but zeros, since the last reset.

    TacetChannel channels[];
};

static inline bool tacet_denoiser_is_on(const TacetDenoiser* self, TacetControl toggle) {
    return self->controls.values[toggle] > 0;
}

static inline size_t tacet_denoiser_listeners(const TacetDenoiser* self) {
    return self->linked ? 1 : self->channel_count;
}

#endif
