#include "dsp/snr.h"

#include "dsp/floor.h"
#include "dsp/stft.h"

#include <math.h>

enum {
    BLOCK_HOPS = 2 * TACET_HOPS_A_SECOND / TACET_SNR_BLOCKS,
    PAUSE_HOPS = 3 * TACET_HOPS_A_SECOND / 10,
    /// A blip in the noise is shorter than this, and must not end a pause.
    WORD_HOPS = TACET_HOPS_A_SECOND / 25,
};

static const float most_modest_rise = 10;
static const float least_trust = 0.2F;
static const float burst_rate = 1.0F / TACET_HOPS_A_SECOND;
static const float sudden_rate = 1.0F / (0.05F * TACET_HOPS_A_SECOND);
static const float sudden_margin = 3;
static const float sudden_growth = 2; ///< Noise that is still rising is not all seen yet.

static void add(TacetRecentMean* self, float value) {
    self->newest += value;
    if (++self->clock % BLOCK_HOPS != 0) {
        return;
    }
    self->clock %= BLOCK_HOPS * TACET_SNR_BLOCKS;
    self->blocks[self->clock / BLOCK_HOPS] = self->newest;
    self->whole_blocks += self->whole_blocks < TACET_SNR_BLOCKS;
    self->newest = 0;
    self->total = 0;
    for (size_t block = 0; block < TACET_SNR_BLOCKS; ++block) {
        self->total += self->blocks[block];
    }
}

static float mean(const TacetRecentMean* self) {
    const unsigned hops = self->whole_blocks * BLOCK_HOPS + self->clock % BLOCK_HOPS;
    return hops > 0 ? (self->total + self->newest) / (float)hops : 0;
}

static void follow_speech(TacetSnr* self, float voice, float power) {
    self->sure_hops = voice > 0.6F ? self->sure_hops + (self->sure_hops < WORD_HOPS) : 0;
    self->is_talking |= self->sure_hops == WORD_HOPS;
    if (!self->is_talking) {
        return;
    }
    self->gap_power += power;
    ++self->gap_hops;
    if (voice > 0.5F) {
        for (unsigned hop = 0; hop < self->gap_hops; ++hop) {
            add(&self->speech, self->gap_power / (float)self->gap_hops);
        }
    } else if (self->gap_hops < PAUSE_HOPS) {
        return;
    } else {
        self->is_talking = false;
    }
    self->gap_power = 0;
    self->gap_hops = 0;
}

/// Noise under louder speech cannot be seen, so there a guess that it has risen counts for little.
static void follow_noise(TacetSnr* self, float power, float share) {
    const float usual = mean(&self->noise);
    const float rise = fmaxf(power - usual, 0);
    const float modest = fminf(rise, most_modest_rise * usual);
    // A burst may be a word's first consonant, and one of those would spoil two seconds of the
    // mean.
    self->burst = self->sure_hops == WORD_HOPS ? 0 : self->burst + share * (rise - modest);
    const float believed = burst_rate * self->burst;
    self->burst -= believed;
    add(&self->noise, fminf(power, usual) + fmaxf(share, least_trust) * modest + believed);
    const float sure = fminf(power, usual) + share * share * share * rise;
    self->sudden_noise += sudden_rate * (sure - self->sudden_noise);
}

void tacet_snr_update(TacetSnr* self, float voice, float speech_power, float noise_power) {
    follow_speech(self, voice, speech_power);
    follow_noise(self, noise_power, noise_power / (noise_power + speech_power + TACET_TINY));
}

static float over_noise_db(const TacetSnr* self, float noise) {
    const float ratio = mean(&self->speech) / (noise + TACET_TINY);
    return ratio < 1e-2F ? -20 : ratio > 1e6F ? 60 : 10 * log10f(ratio);
}

float tacet_snr_db(const TacetSnr* self, float other_noise) {
    return over_noise_db(self, mean(&self->noise) + other_noise);
}

float tacet_snr_wary_db(const TacetSnr* self) {
    const float usual = mean(&self->noise);
    return over_noise_db(self, self->sudden_noise > sudden_margin * usual
                                   ? sudden_growth * self->sudden_noise
                                   : usual);
}
