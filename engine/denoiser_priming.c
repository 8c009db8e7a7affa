// Whatever a denoiser hears first, it takes for noise. So for speech it is played a pause. Music
// has none, and there the noise shows only between the partials of many notes.
#include "base/denormals.h"
#include "denoiser_state.h"

#include <math.h>
#include <string.h>

enum {
    STEP_HOPS = 4,
    OPENING_STEPS = 75,
    HUM_HOPS = 6 * TACET_HOPS_A_SECOND,
    PAUSE_STEPS = 5,
    PAUSE_PASSES = 3,
    ENERGY_STRIDE = 4,
    BLOCK = 256,
};

/// A step this much weaker than its neighbours is a dropout, a fade or silence, and not the noise.
static const double dropout_ratio = 0.01;

size_t tacet_denoiser_priming_frames(const TacetDenoiser* self) {
    return self->hop * HUM_HOPS;
}

/// Here and below there are always two pointers, which for mono are the same.
static void play(TacetDenoiser* self, const float* const* starts, size_t count, bool backwards) {
    float blocks[TACET_MAX_CHANNELS][BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        const size_t length = count - done < BLOCK ? count - done : BLOCK;
        for (size_t channel = 0; channel < TACET_MAX_CHANNELS; ++channel) {
            for (size_t i = 0; i < length; ++i) {
                blocks[channel][i] = starts[channel][backwards ? count - 1 - done - i : done + i];
            }
        }
        tacet_denoiser_process(self, (const float*[]){blocks[0], blocks[1]}, NULL, length);
    }
}

/// Returns the start of the quietest steady stretch.
static const float* find_pause(const float* samples, size_t steps, size_t step) {
    double energies[OPENING_STEPS] = {0};
    for (size_t i = 0; i < steps; ++i) {
        for (size_t frame = i * step; frame < (i + 1) * step; frame += ENERGY_STRIDE) {
            energies[i] += (double)samples[frame] * (double)samples[frame];
        }
    }
    double least = HUGE_VAL;
    size_t best = 0;
    for (size_t start = 0; start + PAUSE_STEPS <= steps; ++start) {
        double sum = 0;
        double weakest = HUGE_VAL;
        for (size_t i = start; i < start + PAUSE_STEPS; ++i) {
            sum += energies[i];
            weakest = fmin(weakest, energies[i]);
        }
        if (sum < least && weakest * PAUSE_STEPS > dropout_ratio * sum) {
            least = sum;
            best = start;
        }
    }
    return samples + best * step;
}

/// Locks on to the hum, and writes the first `used` frames without it.
static void cancel_hum(TacetDenoiser* self, TacetHum* hum, const float* opening, size_t count,
                       TacetHum* trial, float* out, size_t used) {
    const TacetFloatMode mode = tacet_flush_denormals();
    tacet_hum_prime(hum, opening, count);
    *trial = *hum;
    for (size_t start = 0; start < used; start += self->hop) {
        const bool hums = tacet_hum_estimate(trial, opening + start, out + start);
        for (size_t i = start; i < start + self->hop; ++i) {
            out[i] = hums ? opening[i] - out[i] : opening[i];
        }
    }
    tacet_float_mode_set(mode);
}

/// Looks ahead through the opening, and takes the first decision on music.
static TacetStatus seek_music(TacetDenoiser* self, const float* const* opening, size_t count) {
    if (tacet_denoiser_chosen(self)->shape.purpose != TACET_KEEPS_SPEECH ||
        !tacet_denoiser_is_on(self, TACET_KEEP_MUSIC)) {
        return TACET_OK;
    }
    const TacetStatus status = tacet_look_ahead_start(self);
    if (status == TACET_OK) {
        tacet_denoiser_look_ahead(self, opening, count);
        tacet_look_ahead_decide(self);
    }
    return status;
}

static void warm_up(TacetDenoiser* self, const float* const* opening, size_t count) {
    const size_t step = STEP_HOPS * self->hop;
    const bool is_speech = tacet_denoiser_chosen(self)->shape.purpose == TACET_KEEPS_SPEECH &&
                           tacet_denoiser_meter(self, TACET_METER_MUSIC) == 0;
    self->is_warming_up = true;
    const bool seeks_a_pause = is_speech && count >= PAUSE_STEPS * step;
    const float* pauses[] = {opening[0], opening[1]};
    for (size_t channel = 0; seeks_a_pause && channel < TACET_MAX_CHANNELS; ++channel) {
        pauses[channel] = find_pause(opening[channel], count / step, step);
    }
    for (int pass = 0; seeks_a_pause && pass < PAUSE_PASSES; ++pass) {
        play(self, pauses, PAUSE_STEPS * step, pass % 2 == 0);
    }
    // Backwards to the first frame, so that the recording follows with no break in the waveform.
    play(self, opening, seeks_a_pause ? PAUSE_STEPS * step : count, true);
    self->is_warming_up = false;
}

TacetStatus tacet_denoiser_prime(TacetDenoiser* self, const float* const* opening, size_t count) {
    tacet_denoiser_reset(self);
    const size_t most = tacet_denoiser_priming_frames(self);
    count = count < most ? count : most;
    const size_t hops = count / self->hop;
    const size_t used =
        self->hop *
        (hops < (size_t)STEP_HOPS * OPENING_STEPS ? hops : (size_t)STEP_HOPS * OPENING_STEPS);
    TacetHum* trial = tacet_allocate(1, sizeof *trial + self->channel_count * used * sizeof(float));
    if (!trial) {
        return TACET_NO_MEMORY;
    }
    float* first = (float*)(trial + 1);
    for (size_t i = 0; i < self->channel_count; ++i) {
        cancel_hum(self, &self->hums[i], opening[i], count, trial, first + i * used, used);
    }
    const float* without_hum[] = {first, first + (self->channel_count - 1) * used};
    // The hum was tracked in hops that start at the first frame, whether or not that is silent.
    self->has_heard = true;
    const TacetStatus status = seek_music(self, opening, count);
    warm_up(self, without_hum, used);
    tacet_free(trial);
    return status;
}
