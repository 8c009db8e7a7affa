#include "denoiser_state.h"

#include <string.h>

/// A borrowed model still needs `music` and the detectors beside it, unless it keeps music itself.
static TacetStatus load_models(TacetDenoiser* self, const TacetModel* only) {
    const bool needs_music = !only || only->shape.purpose == TACET_KEEPS_SPEECH;
    TacetStatus status = TACET_OK;
    for (TacetTransform i = 0; needs_music && status == TACET_OK && i < TACET_TRANSFORMS; ++i) {
        status = tacet_model_detector(i, &self->detectors[i]);
    }
    for (size_t kind = 0; status == TACET_OK && kind < TACET_MODEL_COUNT; ++kind) {
        if (!only || (needs_music && kind == TACET_MODEL_MUSIC)) {
            status = tacet_model_builtin((TacetModelKind)kind, &self->own_models[kind]);
        }
        self->models[kind] = only ? only : self->own_models[kind];
    }
    return status;
}

static bool init_transforms(TacetDenoiser* self, TacetCpu cpu) {
    bool is_used[TACET_TRANSFORMS] = {[TACET_SHORT_TRANSFORM] =
                                          true}; // Profiles are learned on it.
    for (size_t kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        is_used[self->models[kind]->shape.transform] = true;
    }
    for (TacetTransform transform = 0; transform < TACET_TRANSFORMS; ++transform) {
        TacetAnalyser* analyser = &self->analysers[transform];
        if (!is_used[transform]) {
            continue;
        }
        if (!tacet_analyser_init(analyser, transform, self->rate_hz, cpu)) {
            return false;
        }
        self->hop = analyser->stft.hop;
        // Rounded up to whole vectors, so that hops start at aligned places where they can.
        self->newest = self->kept =
            (tacet_features_reach(&analyser->stft) - self->hop + 15) / 16 * 16;
    }
    return true;
}

static TacetGuard* guard_new(const TacetDenoiser* self, const TacetSetup* setup) {
    unsigned most_networks = 0;
    for (size_t kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        const unsigned networks = self->models[kind]->shape.networks;
        most_networks = networks > most_networks ? networks : most_networks;
    }
    const TacetModel* slots[TACET_SLOTS] = {self->model, self->own_models[TACET_MODEL_MUSIC],
                                            self->detectors[TACET_SHORT_TRANSFORM],
                                            self->detectors[TACET_LONG_TRANSFORM]};
    return tacet_guard_new(slots, slots[TACET_DETECTOR_SLOT] ? TACET_SLOTS : 1, most_networks,
                           setup);
}

static TacetStatus init(TacetDenoiser* self, const TacetSetup* setup) {
    const TacetStatus status = load_models(self, setup->model);
    if (status != TACET_OK) {
        return status;
    }
    self->rate_hz = setup->rate_hz;
    self->channel_count = setup->channels;
    self->controls = tacet_controls_default();
    self->budget_share = -1;
    self->model = tacet_denoiser_chosen(self);
    self->transform = self->model->shape.transform;
    self->filter = TACET_CHOOSE(tacet_filter, setup->cpu);
    self->samples = TACET_CHOOSE(tacet_samples, setup->cpu);
    self->linker = TACET_CHOOSE(tacet_link, setup->cpu);
    self->guard = guard_new(self, setup);
    self->states = tacet_allocate(setup->channels, sizeof *self->states);
    self->hums = tacet_allocate(setup->channels, sizeof *self->hums);
    if (!self->guard || !self->states || !self->hums || !init_transforms(self, setup->cpu)) {
        return TACET_NO_MEMORY;
    }
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        tacet_hum_init(&self->hums[channel], self->rate_hz, self->hop, setup->cpu);
    }
    return TACET_OK;
}

TacetStatus tacet_denoiser_new(const TacetSetup* setup, TacetDenoiser** out) {
    *out = NULL;
    if (!(setup->rate_hz >= TACET_MIN_RATE && setup->rate_hz <= TACET_MAX_RATE)) {
        return TACET_BAD_RATE;
    }
    if (setup->channels < 1 || setup->channels > TACET_MAX_CHANNELS) {
        return TACET_BAD_CHANNELS;
    }
    if (setup->model && setup->model->shape.purpose == TACET_DETECTS_MUSIC) {
        return TACET_ONLY_DETECTS;
    }
    TacetSetup resolved = *setup;
    TacetStatus status = tacet_cpu_resolve(&resolved.cpu);
    if (status != TACET_OK) {
        return status;
    }
    TacetDenoiser* self =
        tacet_allocate(1, sizeof *self + setup->channels * sizeof *self->channels);
    status = self ? init(self, &resolved) : TACET_NO_MEMORY;
    if (status != TACET_OK) {
        tacet_denoiser_free(self);
        return status;
    }
    *out = self;
    return TACET_OK;
}

void tacet_denoiser_free(TacetDenoiser* self) {
    if (!self) {
        return;
    }
    for (size_t transform = 0; transform < TACET_TRANSFORMS; ++transform) {
        tacet_fft_destroy(&self->analysers[transform].stft.fft);
        tacet_model_free(self->detectors[transform]);
    }
    tacet_guard_free(self->guard);
    for (size_t kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        tacet_model_free(self->own_models[kind]);
    }
    tacet_free(self->states);
    tacet_free(self->hums);
    tacet_free(self->ahead);
    tacet_free(self);
}

void tacet_denoiser_rewind(TacetDenoiser* self) {
    memset(self->channels, 0, self->channel_count * sizeof *self->channels);
    self->newest = self->kept;
    self->filled = 0;
    self->frame_hops = 0;
    self->is_faded_out = false;
    self->looks_ahead = false;
    // Hum's phase does not outlast a break.
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        tacet_hum_reset(&self->hums[channel]);
    }
}

void tacet_denoiser_reset(TacetDenoiser* self) {
    tacet_denoiser_rewind(self);
    memset(self->states, 0, self->channel_count * sizeof *self->states);
    self->link = (TacetLink){0};
    self->controller = (TacetController){0};
    self->budget = 0;
    self->started = false;
    self->has_heard = false;
}
