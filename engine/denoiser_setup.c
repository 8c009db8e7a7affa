#include "denoiser_state.h"

#include <stdlib.h>
#include <string.h>

static bool connect_through_guard(void* guard, unsigned stage, unsigned layer,
                                  const TacetActivity* inputs, TacetActivity* sums) {
    return tacet_guard_connect(guard, stage, layer, inputs, sums);
}

static TacetStatus load_models(TacetDenoiser* self, const TacetModel* only) {
    self->models[0] = only;
    self->model_count = only ? 1 : TACET_MODEL_COUNT;
    for (size_t kind = 0; !only && kind < TACET_MODEL_COUNT; ++kind) {
        const TacetStatus status =
            tacet_model_builtin((TacetModelKind)kind, &self->own_models[kind]);
        if (status != TACET_OK) {
            return status;
        }
        self->models[kind] = self->own_models[kind];
    }
    return TACET_OK;
}

static TacetStatus init(TacetDenoiser* self, const TacetSetup* setup) {
    const TacetStatus status = load_models(self, setup->model);
    if (status != TACET_OK) {
        return status;
    }
    self->guard = tacet_guard_new(self->models, self->model_count, setup);
    if (!self->guard || !tacet_stft_init(&self->stft, setup->rate_hz, setup->cpu)) {
        return TACET_NO_MEMORY;
    }
    tacet_pitch_table_init(&self->pitch_table, &self->stft);
    self->features = TACET_CHOOSE(tacet_features, setup->cpu);
    self->network = TACET_CHOOSE(tacet_network, setup->cpu);
    self->filter = TACET_CHOOSE(tacet_filter, setup->cpu);
    self->pass.connect = connect_through_guard;
    self->pass.weights = self->guard;
    self->channel_count = setup->channels;
    // Rounded up to whole vectors, so that hops start at aligned places where they can.
    self->newest = self->kept = (tacet_features_reach(&self->stft) - self->stft.hop + 15) / 16 * 16;
    self->controls = tacet_controls_default();
    self->budget_share = -1;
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
    tacet_fft_destroy(&self->stft.fft);
    tacet_guard_free(self->guard);
    for (size_t kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        tacet_model_free(self->own_models[kind]);
    }
    free(self);
}

void tacet_denoiser_rewind(TacetDenoiser* self) {
    memset(self->channels, 0, self->channel_count * sizeof *self->channels);
    self->newest = self->kept;
    self->filled = 0;
}

void tacet_denoiser_reset(TacetDenoiser* self) {
    tacet_denoiser_rewind(self);
    memset(self->listeners, 0, sizeof self->listeners);
    self->controller = (TacetController){0};
    self->budget = 0;
    self->started = false;
    self->has_heard = false;
}
