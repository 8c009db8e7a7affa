#include "core.h"

void core_init(Core* self, unsigned channels) {
    *self = (Core){.channels = channels};
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        self->values[parameter] = parameter_info(parameter)->initial;
    }
    learner_init(&self->learner, channels);
    loader_init(&self->loader, channels);
}

static void release_denoisers(Core* self) {
    loader_retire(&self->loader, self->own);
    loader_retire(&self->loader, self->replaced);
    self->own = self->replaced = NULL;
    tacet_denoiser_free(self->builtin);
}

void core_destroy(Core* self) {
    release_denoisers(self);
    loader_destroy(&self->loader);
}

TacetStatus core_prepare(Core* self, double rate_hz) {
    if (self->builtin && rate_hz == self->rate_hz) {
        return TACET_OK;
    }
    TacetDenoiser* builtin = NULL;
    const TacetSetup setup = {.rate_hz = rate_hz, .channels = self->channels};
    const TacetStatus status = tacet_denoiser_new(&setup, &builtin);
    if (status != TACET_OK) {
        return status;
    }
    release_denoisers(self);
    self->builtin = builtin;
    self->rate_hz = rate_hz;
    self->values_changed = true;
    loader_set_rate(&self->loader, rate_hz);
    learner_attach(&self->learner, builtin, rate_hz);
    core_reset(self);
    return TACET_OK;
}

void core_set(Core* self, Parameter parameter, float value) {
    self->values[parameter] = parameter_clamp(parameter, value);
    self->values_changed = true;
}

void core_edit(Core* self, Parameter parameter, float value) {
    const bool was_off = self->values[parameter] == 0;
    core_set(self, parameter, value);
    if (parameter == TACET_LEARN && was_off) {
        self->learner.by_hand = true;
    }
}

Parameters core_parameters(const Core* self) {
    Parameters parameters;
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        parameters.values[parameter] = self->values[parameter];
    }
    return parameters;
}

size_t core_latency(const Core* self, const Parameters* parameters) {
    const size_t own = parameters->values[PARAMETER_OWN_MODEL] > 0 ? self->loader.latency : 0;
    return own > 0 ? own
                   : tacet_builtin_latency((TacetModelKind)parameters->values[TACET_MODEL],
                                           self->rate_hz);
}

void core_reset(Core* self) {
    tacet_denoiser_reset(self->learner.denoiser);
    learner_activate(&self->learner);
    self->fade = (Crossfade){.channels = self->channels};
    self->monitor.reading_frames = 0;
    self->started = false;
}

static void set_controls(const Core* self, TacetDenoiser* denoiser) {
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        if (control != TACET_LEARN) { // That one is the learner's.
            tacet_denoiser_set(denoiser, control, self->values[control]);
        }
    }
}

/// Starts to play another denoiser if the user's model has come, gone or been switched.
static void follow_model(Core* self) {
    loader_retire(&self->loader, self->replaced);
    self->replaced = NULL;
    LoadedModel* loaded = loader_take(&self->loader);
    if (loaded) {
        self->replaced = self->own;
        self->own = loaded;
    }
    const bool own = self->own && self->own->denoiser && self->values[PARAMETER_OWN_MODEL] > 0;
    TacetDenoiser* wanted = own ? self->own->denoiser : self->builtin;
    if (wanted == self->learner.denoiser) {
        return;
    }
    if (self->started) {
        self->fade = crossfade_begin(self->learner.denoiser, self->channels, self->rate_hz);
    }
    tacet_denoiser_reset(wanted);
    set_controls(self, wanted);
    learner_attach(&self->learner, wanted, self->rate_hz);
}

void core_process(Core* self, const float* const* in, float* const* out, size_t from, size_t to) {
    const size_t frames = to - from;
    if (!self->fade.from) {
        follow_model(self);
    }
    if (self->values_changed && atomic_exchange(&self->values_changed, false)) {
        set_controls(self, self->learner.denoiser);
        if (self->fade.from) {
            set_controls(self, self->fade.from);
        }
    }
    if (learner_run(&self->learner, &self->values[TACET_LEARN], frames)) {
        self->unsaved = true;
    }
    if (frames > 0) {
        for (unsigned channel = 0; channel < self->channels; ++channel) {
            monitor_hear(&self->monitor, SIDE_INPUT, in[channel] + from, frames);
        }
        crossfade_process(&self->fade, self->learner.denoiser, in, out, from, to);
        for (unsigned channel = 0; channel < self->channels; ++channel) {
            monitor_hear(&self->monitor, SIDE_OUTPUT, out[channel] + from, frames);
        }
        self->started = true;
    }
    monitor_run(&self->monitor, &self->learner, frames);
}

bool core_load_model(Core* self, const char* path, TacetTextError* error) {
    const bool loaded = loader_open(&self->loader, path, error);
    if (loaded) {
        self->unsaved = true;
    }
    return loaded;
}

bool core_take_unsaved(Core* self) {
    return self->unsaved && atomic_exchange(&self->unsaved, false);
}
