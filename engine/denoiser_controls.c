#include "denoiser_state.h"

#include <math.h>

size_t tacet_denoiser_latency(const TacetDenoiser* self) {
    return tacet_model_latency(tacet_denoiser_chosen(self), self->rate_hz);
}

static void switch_learning(TacetDenoiser* self, bool on) {
    bool kept = false;
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        if (on) {
            tacet_noise_profile_begin(&self->profiles[channel]);
        } else {
            kept |= tacet_noise_profile_finish(&self->profiles[channel], self->rate_hz);
        }
    }
    self->profiles_learned += kept;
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
        tacet_noise_profile_set(&self->profiles[channel], profile, self->rate_hz);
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

static float read_channel(const TacetDenoiser* self, size_t channel, TacetMeter meter) {
    const TacetChannelState* state = &self->states[channel];
    const TacetInference* inference = &state->estimator.inference;
    if (meter == TACET_METER_MUSIC) {
        return state->music.decision.share;
    }
    if (!inference->has_output) {
        return 0;
    }
    if (meter == TACET_METER_SNR) {
        return tacet_snr_db(&state->snr,
                            state->hum_power / self->analysers[self->transform].stft.bin_hz);
    }
    if (meter == TACET_METER_VOICE) {
        return self->channels[channel].has_sound ? inference->output.presence : 0;
    }
    const float share = 1 - self->glides.wet + self->glides.wet * state->share_left;
    return share < 1 ? -10 * log10f(fmaxf(share, 1e-12F)) : 0;
}

float tacet_denoiser_meter(const TacetDenoiser* self, TacetMeter meter) {
    switch (meter) {
    case TACET_METER_LATENCY:
        return (float)tacet_denoiser_latency(self);
    case TACET_METER_CONNECTIONS:
        return self->budget
                   ? 100 * (float)self->budget / (float)tacet_model_full_budget(self->model)
                   : 100;
    case TACET_METER_REPAIRED:
    case TACET_METER_UNREPAIRED:
        return tacet_guard_meter(self->guard, meter);
    default: {
        const float first = read_channel(self, 0, meter);
        return self->channel_count == 1 ? first : 0.5F * (first + read_channel(self, 1, meter));
    }
    }
}

void tacet_denoiser_spectrum(const TacetDenoiser* self, TacetSpectrum* spectrum) {
    const TacetStft* stft = &self->analysers[self->transform].stft;
    const float wet = self->glides.wet;
    spectrum->count = (unsigned)tacet_bands_within(tacet_stft_bins(stft));
    for (size_t band = 0; band < spectrum->count; ++band) {
        float input = 0;
        float output = 0;
        for (size_t i = 0; i < self->channel_count; ++i) {
            const TacetChannelState* state = &self->states[i];
            const float power =
                self->channels[i].has_sound
                    ? state->estimator.features.floor.smooth.at[band] / (float)self->channel_count
                    : 0;
            const float gain = state->filter.gain.at[band];
            input += power;
            output += power * (1 - wet + wet * gain * gain);
        }
        spectrum->hz[band] = tacet_band_hz(band, stft->bin_hz);
        spectrum->input_db[band] = tacet_density_db(input);
        spectrum->output_db[band] = tacet_density_db(output);
    }
}
