// Whatever a denoiser hears first, it takes for noise. So for speech it is played a pause. Music
// has none, and there the noise shows only between the partials of many notes.
#include "denoiser_state.h"

#include <math.h>

enum {
    STEP_HOPS = 4,
    OPENING_STEPS = 75,
    PAUSE_STEPS = 5,
    PAUSE_PASSES = 3,
    ENERGY_STRIDE = 4,
    BLOCK = 256,
};

/// A step this much weaker than its neighbours is a dropout, a fade or silence, and not the noise.
static const double dropout_ratio = 0.01;

size_t tacet_denoiser_priming_frames(const TacetDenoiser* self) {
    return self->stft.hop * STEP_HOPS * OPENING_STEPS;
}

static void play(TacetDenoiser* self, const float* const* starts, size_t count, bool backwards) {
    float blocks[TACET_MAX_CHANNELS][BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        const size_t length = count - done < BLOCK ? count - done : BLOCK;
        for (size_t channel = 0; channel < self->channel_count; ++channel) {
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

TacetStatus tacet_denoiser_prime(TacetDenoiser* self, const float* const* opening, size_t count) {
    tacet_denoiser_reset(self);
    const size_t most = tacet_denoiser_priming_frames(self);
    const size_t used = count < most ? count : most;
    const size_t step = STEP_HOPS * self->stft.hop;
    const bool seeks_a_pause =
        self->controls.values[TACET_MODEL] != TACET_MODEL_MUSIC && used >= PAUSE_STEPS * step;
    const float* pauses[TACET_MAX_CHANNELS] = {0};
    for (size_t channel = 0; seeks_a_pause && channel < self->channel_count; ++channel) {
        pauses[channel] = find_pause(opening[channel], used / step, step);
    }
    for (int pass = 0; seeks_a_pause && pass < PAUSE_PASSES; ++pass) {
        play(self, pauses, PAUSE_STEPS * step, pass % 2 == 0);
    }
    // Backwards to the first frame, so that the recording follows with no break in the waveform.
    play(self, opening, seeks_a_pause ? PAUSE_STEPS * step : used, true);
    return TACET_OK;
}
