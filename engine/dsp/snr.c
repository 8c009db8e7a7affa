#include "dsp/snr.h"

#include "dsp/floor.h"
#include "dsp/stft.h"

#include <math.h>

static const float speech_pace = 1.0F / (1.5F * TACET_HOPS_A_SECOND);
static const float noise_pace = 1.0F / TACET_HOPS_A_SECOND;
static const float sudden_pace = 1.0F / (0.05F * TACET_HOPS_A_SECOND);
static const float sudden_margin = 3;
enum { GAP_HOPS = TACET_HOPS_A_SECOND / 4 };

void tacet_snr_update(TacetSnr* self, float voice, float speech_power, float noise_power) {
    if (voice > 0.7F) {
        self->talk_hops = GAP_HOPS;
    }
    if (self->talk_hops > 0) {
        --self->talk_hops;
        self->speech += speech_pace * (speech_power - self->speech);
        self->speech_weight += speech_pace * (1 - self->speech_weight);
    }
    self->noise += noise_pace * (noise_power - self->noise);
    self->noise_weight += noise_pace * (1 - self->noise_weight);
    self->sudden_noise += sudden_pace * (noise_power - self->sudden_noise);
}

static float mean(float sum, float weight) {
    return sum / (weight + 1e-9F);
}

static float over_noise_db(const TacetSnr* self, float noise) {
    const float ratio = mean(self->speech, self->speech_weight) / (noise + TACET_TINY);
    return ratio < 1e-2F ? -20 : ratio > 1e6F ? 60 : 10 * log10f(ratio);
}

float tacet_snr_db(const TacetSnr* self) {
    return over_noise_db(self, mean(self->noise, self->noise_weight));
}

float tacet_snr_wary_db(const TacetSnr* self) {
    const float usual = mean(self->noise, self->noise_weight);
    return over_noise_db(self,
                         self->sudden_noise > sudden_margin * usual ? self->sudden_noise : usual);
}
