#include "denoiser_state.h"

#include <math.h>

size_t tacet_denoiser_latency(const TacetDenoiser* self) {
    return 2 * self->stft.hop;
}

size_t tacet_builtin_latency(TacetModelKind kind, double rate_hz) {
    (void)kind;
    return 2 * (size_t)(rate_hz / TACET_HOPS_A_SECOND);
}

/// Linked channels share one profile: the mean of theirs, or the only one there is.
static void link_profiles(TacetDenoiser* self) {
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        const float left = self->profiles[0].density.at[band];
        const float right = self->profiles[1].density.at[band];
        self->linked_profile.at[band] = (left + right) * (left > 0 && right > 0 ? 0.5F : 1);
    }
}

static void switch_learning(TacetDenoiser* self, bool on) {
    bool kept = false;
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        if (on) {
            tacet_noise_profile_begin(&self->profiles[channel]);
        } else {
            kept |= tacet_noise_profile_finish(&self->profiles[channel], &self->stft);
        }
    }
    self->profiles_learned += kept;
    link_profiles(self);
}

void tacet_denoiser_set(TacetDenoiser* self, TacetControl control, float value) {
    if ((unsigned)control >= TACET_CONTROL_COUNT || value == self->controls.values[control]) {
        return;
    }
    const float legal = tacet_control_clamp(control, value);
    if (control == TACET_LEARN && legal != self->controls.values[control]) {
        switch_learning(self, legal > 0);
    }
    self->controls.values[control] = legal;
}

void tacet_denoiser_set_all(TacetDenoiser* self, const TacetControls* controls) {
    for (size_t control = 0; control < TACET_CONTROL_COUNT; ++control) {
        tacet_denoiser_set(self, (TacetControl)control, controls->values[control]);
    }
}

void tacet_denoiser_set_budget(TacetDenoiser* self, float share) {
    self->budget_share = share >= 0 ? fminf(share, 1) : -1;
}

void tacet_denoiser_get_profile(const TacetDenoiser* self, unsigned channel,
                                TacetProfile* profile) {
    *profile = channel < self->channel_count ? self->profiles[channel].points : (TacetProfile){0};
}

void tacet_denoiser_set_profile(TacetDenoiser* self, unsigned channel,
                                const TacetProfile* profile) {
    if (channel < self->channel_count) {
        tacet_noise_profile_set(&self->profiles[channel], profile, &self->stft);
        link_profiles(self);
    }
}

void tacet_denoiser_learn(TacetDenoiser* self, const float* const* in, size_t count) {
    tacet_denoiser_set(self, TACET_LEARN, 1);
    tacet_denoiser_process(self, in, NULL, count);
}

bool tacet_denoiser_finish_learning(TacetDenoiser* self, TacetProfileSet* profiles) {
    const unsigned before = self->profiles_learned;
    tacet_denoiser_set(self, TACET_LEARN, 0);
    const bool kept = self->profiles_learned != before;
    if (kept && profiles) {
        profiles->count = (unsigned)self->channel_count;
        for (unsigned channel = 0; channel < profiles->count; ++channel) {
            tacet_denoiser_get_profile(self, channel, &profiles->channels[channel]);
        }
    }
    return kept;
}

unsigned tacet_denoiser_profiles_learned(const TacetDenoiser* self) {
    return self->profiles_learned;
}

void tacet_denoiser_inject(TacetDenoiser* self, TacetFaultKind kind, float chance) {
    tacet_guard_inject(self->guard, kind, chance);
}

static float read_listener(const TacetDenoiser* self, const TacetListener* listener,
                           TacetMeter meter) {
    if (!listener->has_verdict) {
        return 0;
    }
    if (meter == TACET_METER_SNR) {
        return tacet_snr_db(&listener->snr);
    }
    if (meter == TACET_METER_VOICE) {
        return listener->has_sound ? listener->verdict.voice : 0;
    }
    const float share = 1 - self->glides.wet + self->glides.wet * listener->share_left;
    return share < 1 ? -10 * log10f(fmaxf(share, 1e-12F)) : 0;
}

float tacet_denoiser_meter(const TacetDenoiser* self, TacetMeter meter) {
    switch (meter) {
    case TACET_METER_LATENCY:
        return (float)tacet_denoiser_latency(self);
    case TACET_METER_CONNECTIONS:
        return self->budget ? 100 * (float)self->budget /
                                  (float)tacet_model_full_budget(self->models[self->model])
                            : 100;
    case TACET_METER_REPAIRED:
    case TACET_METER_UNREPAIRED:
        return tacet_guard_meter(self->guard, meter);
    case TACET_METER_MUSIC:
        return 0;
    default: {
        const float first = read_listener(self, &self->listeners[0], meter);
        return tacet_denoiser_listeners(self) == 1
                   ? first
                   : 0.5F * (first + read_listener(self, &self->listeners[1], meter));
    }
    }
}

void tacet_denoiser_spectrum(const TacetDenoiser* self, TacetSpectrum* spectrum) {
    const size_t listeners = tacet_denoiser_listeners(self);
    const float wet = self->glides.wet;
    TacetBands input = {0};
    TacetBands output = {0};
    for (const TacetListener* listener = self->listeners; listener < self->listeners + listeners;
         ++listener) {
        const TacetBands* power = &listener->features.floor.smooth;
        TacetBands left;
        self->filter->power_left(power, &listener->verdict.gains, listener->limits, &left);
        for (size_t band = 0; listener->has_sound && band < TACET_BANDS; ++band) {
            input.at[band] += power->at[band] / (float)listeners;
            output.at[band] +=
                (wet * left.at[band] + (1 - wet) * power->at[band]) / (float)listeners;
        }
    }
    spectrum->count = (unsigned)tacet_bands_within(tacet_stft_bins(&self->stft));
    for (size_t band = 0; band < spectrum->count; ++band) {
        spectrum->hz[band] = tacet_band_hz(band, self->stft.bin_hz);
        spectrum->input_db[band] = tacet_density_db(input.at[band]);
        spectrum->output_db[band] = tacet_density_db(output.at[band]);
    }
}
