// From each channel's spectrum to its filter:
//
//   features -> model -> gains -> filter, blended with the `music` model's and linked
//      |          ^ `-> SNR -> budget of connections
//      |          `- weights, checked and repaired by the guard
//      `-> detector -> how far music is kept
#include "denoiser_state.h"

#include <math.h>

/// A long pause with steady noise is this much easier than speech in that noise.
static const float pause_ease_db = 15;
/// The SNR does not count echo, which is about this far under the speech when it is worth removing.
static const float echo_snr_db = 10;

/// Above this `economy`, the user wants a low peak of CPU more than a quick answer.
static const float onset_economy = 50;

static unsigned choose_budget(TacetDenoiser* self) {
    const unsigned networks = self->model->shape.networks;
    if (self->budget_share >= 0) {
        const long budget =
            lrintf(self->budget_share * (float)tacet_model_full_budget(self->model));
        return budget > TACET_LEAST_SHARE * (long)networks ? (unsigned)budget
                                                           : TACET_LEAST_SHARE * networks;
    }
    const bool removes_echo =
        self->model->shape.topology == TACET_RESIDUAL && self->glides.dereverb_db > 0;
    float snr_db = INFINITY;
    bool has_sound = false;
    bool is_onset = false;
    for (size_t i = 0; i < self->channel_count; ++i) {
        const TacetChannelState* state = &self->states[i];
        if (self->channels[i].has_sound) {
            const float own_db = tacet_snr_wary_db(&state->snr);
            snr_db = fminf(snr_db, tacet_activity_is_pause(&state->activity)
                                       ? fmaxf(own_db, TACET_TABLE_FIRST_DB - 5) + pause_ease_db
                                   : removes_echo ? fminf(own_db, echo_snr_db)
                                                  : own_db);
            is_onset |= tacet_activity_is_onset(&state->activity);
        }
        has_sound |= self->channels[i].has_sound;
    }
    if (!has_sound) {
        return self->budget > 0 ? self->budget : networks * TACET_FULL_LEVEL;
    }
    const float economy = self->controls.values[TACET_ECONOMY];
    const unsigned share = tacet_controller_update(&self->controller, self->model, snr_db, economy);
    // A sudden sound may be noise at any SNR, until the network has had time to tell.
    return networks * (is_onset && economy <= onset_economy ? TACET_FULL_LEVEL : share);
}

void tacet_denoiser_prepare_weights(TacetDenoiser* self) {
    self->budget = choose_budget(self);
    const float* values = self->controls.values;
    const TacetGuardRequest request = {
        .model = self->model,
        .effort = tacet_budget_effort(self->budget),
        .mode = (TacetGuardMode)values[TACET_GUARD],
        .fault_kind = (TacetFaultKind)values[TACET_FAULT_KIND],
        .fault_rate = values[TACET_FAULT_RATE],
        .starting = !self->started,
    };
    tacet_guard_step(self->guard, &request);
}

const TacetRunner* tacet_denoiser_runner(TacetDenoiser* self, TacetSlot slot, TacetRunner* runner) {
    if (tacet_guard_state(self->guard, slot) != TACET_WEIGHTS_READY) {
        return NULL;
    }
    *runner = tacet_guard_runner(self->guard, slot);
    runner->stride = tacet_model_stride(runner->shape, &self->analysers[self->transform].stft);
    return runner;
}

static void run_beside(TacetDenoiser* self, TacetChannelState* state, TacetSlot slot,
                       TacetInference* inference) {
    TacetRunner runner;
    if (tacet_denoiser_runner(self, slot, &runner)) {
        tacet_estimator_infer(&state->estimator, &self->analysers[self->transform], &runner,
                              inference);
    }
}

static void estimate(TacetDenoiser* self, size_t index, bool ends_frame) {
    TacetChannelState* state = &self->states[index];
    TacetAnalyser* analyser = &self->analysers[self->transform];
    const TacetHop hop = {{tacet_denoiser_frame_end(self, index), &self->channels[index].frame,
                           tacet_denoiser_profile(self, index, self->transform),
                           analyser->stft.stride},
                          self->channels[index].has_sound,
                          ends_frame};
    TacetRunner runner;
    tacet_estimator_step(&state->estimator, analyser, &hop,
                         tacet_denoiser_runner(self, TACET_MAIN_SLOT, &runner));
    const TacetInference* inference = &state->estimator.inference;
    const TacetNetworkOutput* output = &inference->output;
    if (hop.has_sound && inference->has_output) {
        tacet_snr_update(&state->snr, output->presence, output->speech_power, output->noise_power);
        tacet_activity_update(&state->activity, state->estimator.features.floor.total,
                              output->presence);
    }
    if (hop.has_sound && self->detectors[self->transform] && !self->is_warming_up &&
        !self->looks_ahead) {
        const bool is_long = self->transform == TACET_LONG_TRANSFORM;
        run_beside(self, state, is_long ? TACET_LONG_DETECTOR_SLOT : TACET_DETECTOR_SLOT,
                   &state->music.detector);
        tacet_music_update(&state->music.decision, state->music.detector.output.presence);
    }
    state->gate_gain =
        tacet_gate_update(&state->gate, hop.has_sound ? output->presence : 0, self->glides.gate_db);
}

/// Linked channels keep music together.
static float music_share(const TacetDenoiser* self, size_t index) {
    if (self->model->shape.purpose != TACET_KEEPS_SPEECH) {
        return 0;
    }
    const float own = self->states[index].music.decision.share;
    const float other = self->states[self->channel_count - 1 - index].music.decision.share;
    return self->glides.keep_music * fmaxf(own, self->glides.link * self->link.strength * other);
}

static void design(TacetDenoiser* self, size_t index) {
    TacetChannelState* state = &self->states[index];
    const TacetInference* inference = &state->estimator.inference;
    const TacetGlides* glides = &self->glides;
    const TacetLimits limits = {glides->floor, glides->echo_floor, state->gate_gain};
    self->filter->design(&inference->output.gains,
                         inference->has_output ? limits : (TacetLimits){1, 1, 1}, &state->filter);
    const float share = music_share(self, index);
    if (share == 0) {
        return;
    }
    run_beside(self, state, TACET_MUSIC_SLOT, &state->steady);
    if (!self->channels[index].has_sound) {
        state->steady.output.gains.comb = (TacetBands){0};
    }
    TacetFilter steady;
    self->filter->design(&state->steady.output.gains,
                         (TacetLimits){state->steady.has_output ? glides->floor : 1, 1, 1},
                         &steady);
    self->filter->blend(&state->filter, &steady, share);
}

void tacet_denoiser_design_filters(TacetDenoiser* self, bool ends_frame) {
    if (self->looks_ahead && !self->is_warming_up) {
        tacet_look_ahead_decide(self);
    }
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        estimate(self, channel, ends_frame);
    }
    if (!ends_frame) {
        return;
    }
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        design(self, channel);
    }
    const unsigned stride = self->analysers[self->transform].stft.stride;
    if (self->channel_count > 1 && self->glides.link > 0 &&
        (self->channels[0].has_sound || self->channels[1].has_sound)) {
        const TacetBins* spectra[] = {&self->channels[0].frame.now, &self->channels[1].frame.now};
        TacetFilter* filters[] = {&self->states[0].filter, &self->states[1].filter};
        self->linker->apply(&self->link, spectra, stride, self->glides.link, filters);
    }
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        TacetChannelState* state = &self->states[channel];
        const float share =
            self->channels[channel].has_sound
                ? self->filter->share_left(&state->estimator.features.power, &state->filter)
                : 1;
        state->share_left += 0.2F * (float)stride * (share - state->share_left);
    }
}
