/// What a denoiser holds. denoiser.c runs the signal path, denoiser_gains.c its part from spectra
/// to filters, denoiser_setup.c makes and resets it, denoiser_priming.c prepares it for a
/// recording, denoiser_look_ahead.c finds that recording's music, and denoiser_controls.c is how
/// callers steer and watch it.
#ifndef TACET_DENOISER_STATE_H
#define TACET_DENOISER_STATE_H

#include "dsp/dc.h"
#include "dsp/gate.h"
#include "dsp/link.h"
#include "dsp/music.h"
#include "dsp/noise_profile.h"
#include "dsp/snr.h"
#include "guard/guard.h"
#include "hum/hum.h"
#include "net/estimator.h"
#include "prune/activity.h"
#include "prune/controller.h"

#include <tacet/denoiser.h>

enum {
    /// The history slides back once in this many hops, and not after each.
    TACET_SLIDE_HOPS = 8,
    TACET_HISTORY = TACET_MAX_FFT + (TACET_PITCH_FRAMES + TACET_SLIDE_HOPS + 1) * TACET_HOP_ROOM,
    TACET_DELAY_HOPS = 2 * TACET_MAX_STRIDE,
};

/// One hop on its way through the delay.
typedef struct {
    float dry[TACET_HOP_ROOM];
    float cancelled[TACET_HOP_ROOM]; ///< Its DC and hum, as far as they are removed.
} TacetDelayedHop;

/// One channel's audio in flight.
typedef struct {
    /// The input without its DC and hum. The newest hop starts at the denoiser's `newest`.
    TACET_ALIGNED float history[TACET_HISTORY];
    TacetDelayedHop delay[TACET_DELAY_HOPS]; ///< A ring; the denoiser's `slot` is being filled.
    float overlap[TACET_STEP_ROOM];
    float filtered_out[TACET_STEP_ROOM]; ///< What the last frame's filter removed.
    float removed[TACET_HOP_ROOM]; ///< This and `output` are handed out while the next hop fills.
    float output[TACET_HOP_ROOM];
    TacetFrame frame;
    bool has_sound;
} TacetChannel;

/// What is known of music in one channel. Zeroed, it has heard nothing.
typedef struct {
    TacetInference detector;
    TacetMusic decision;
} TacetMusicState;

/// What is known and decided about one channel. Zeroed, it has heard nothing.
typedef struct {
    TacetEstimator estimator;
    TacetInference steady; ///< By the `music` model, while music is kept.
    TacetMusicState music;
    TacetFilter filter;
    TacetDc dc;
    TacetSnr snr;
    TacetActivity activity;
    TacetGate gate;
    float hum_power; ///< Cancelled before the network, so the SNR meter must add it.
    float gate_gain;
    float share_left; ///< Of the input's power, smoothed for the meter.
} TacetChannelState;

/// Where the gliding controls have got to.
typedef struct {
    float reduction_db;
    float dereverb_db;
    float floor; ///< These two are the same as gains.
    float echo_floor;
    float gate_db;
    float keep_music;
    float link;
    float wet;
    float listen;
} TacetGlides;

typedef struct TacetLookAhead TacetLookAhead;

struct TacetDenoiser {
    TacetAnalyser analysers[TACET_TRANSFORMS];
    TacetBins scratch;
    TacetLink link;
    TacetNoiseProfile profiles[TACET_MAX_CHANNELS];

    const TacetFilterKernels* filter;
    const TacetSampleKernels* samples;
    const TacetLinkKernel* linker;
    TacetGuard* guard;
    const TacetModel* models[TACET_MODEL_COUNT]; ///< What each value of the `model` control runs.
    TacetModel* own_models[TACET_MODEL_COUNT];
    TacetModel* detectors[TACET_TRANSFORMS]; ///< NULL if no model needs them.
    TacetHum* hums;
    TacetLookAhead* ahead; ///< NULL until a recording needs it.
    TacetChannelState* states;
    size_t channel_count;
    size_t hop;
    size_t kept; ///< Samples of history that the next hop needs.
    double rate_hz;

    TacetControls controls;
    float budget_share; ///< Negative when the controller decides.
    unsigned profiles_learned;

    TacetGlides glides;
    TacetController controller;
    const TacetModel* model;
    TacetTransform transform;
    size_t newest;
    size_t slot;
    size_t filled;       ///< Samples in the newest hop.
    unsigned frame_hops; ///< Since the last frame ended.
    unsigned budget;
    bool is_faded_out; ///< For a change of latency.
    bool is_warming_up;
    bool looks_ahead;
    bool started;
    bool has_heard; ///< Anything but zeros, since the last reset.

    TacetChannel channels[];
};

static inline bool tacet_denoiser_is_on(const TacetDenoiser* self, TacetControl toggle) {
    return self->controls.values[toggle] > 0;
}

static inline const TacetModel* tacet_denoiser_chosen(const TacetDenoiser* self) {
    return self->models[(size_t)self->controls.values[TACET_MODEL]];
}

static inline const float* tacet_denoiser_frame_end(const TacetDenoiser* self, size_t channel) {
    return self->channels[channel].history + self->newest + self->hop;
}

/// Returns NULL if the channel has no profile in use.
static inline const TacetBands* tacet_denoiser_profile(const TacetDenoiser* self, size_t channel,
                                                       TacetTransform transform) {
    const TacetNoiseProfile* profile = &self->profiles[channel];
    return profile->points.count > 0 && tacet_denoiser_is_on(self, TACET_USE_PROFILE)
               ? &profile->densities[transform]
               : NULL;
}

/// Makes a hop of input finite, and writes it without its DC to `rest`, and `share` of that DC to
/// `offset`. Returns whether it has any sound.
static inline bool tacet_denoiser_split_dc(const TacetDenoiser* self, TacetDc* dc, float* dry,
                                           float share, float* rest, float* offset) {
    const TacetMoments moments = self->samples->admit(dry, self->hop);
    const float first = moments.has_sound ? tacet_dc_update(dc, moments) : 0;
    self->samples->split_ramp(dry, first, moments.has_sound ? dc->offset : 0, share, self->hop,
                              rest, offset);
    return moments.has_sound;
}

/// Fills in `runner` and returns it, or NULL if the slot's weights cannot be trusted now.
const TacetRunner* tacet_denoiser_runner(TacetDenoiser* self, TacetSlot slot, TacetRunner* runner);

/// [setup] Begins at a recording's first frame, with the hum that priming has found there.
TacetStatus tacet_look_ahead_start(TacetDenoiser* self);

/// Takes the decision on music for one hop, or stops looking ahead where that was not seen.
void tacet_look_ahead_decide(TacetDenoiser* self);

/// Chooses this hop's connections, and has the guard ready them.
void tacet_denoiser_prepare_weights(TacetDenoiser* self);

/// Takes each channel from its spectrum to its filter, which changes only when a frame ends.
void tacet_denoiser_design_filters(TacetDenoiser* self, bool ends_frame);

#endif
