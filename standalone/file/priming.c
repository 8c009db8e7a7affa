#include "priming.h"

#include <math.h>

enum { STRETCH_STEPS = 5, QUIET_PASSES = 3, STRIDE = 4 };

/// A step this much weaker than its neighbours is a dropout, a fade or silence, and not the noise.
#define DROPOUT_RATIO 0.01

typedef struct {
    Bank* bank;
    const double* opening;
    double* scratch; ///< One step of frames.
} Player;

/// Plays `count` frames of each channel, from its own place in the opening.
static void play(const Player* self, const size_t* starts, size_t count, bool backwards) {
    const size_t channels = self->bank->channels;
    for (size_t done = 0; done < count; done += self->bank->step) {
        const size_t length = MIN(count - done, self->bank->step);
        for (size_t channel = 0; channel < channels; channel++) {
            const double* first = self->opening + starts[channel] * channels + channel;
            for (size_t i = 0; i < length; i++) {
                const size_t frame = backwards ? count - 1 - done - i : done + i;
                self->scratch[i * channels + channel] = first[frame * channels];
            }
        }
        bank_hear(self->bank, self->scratch, length);
    }
}

static double energy_of(const Player* self, size_t step, size_t first_channel, size_t width) {
    const Bank* bank = self->bank;
    double energy = 0.0;
    for (size_t frame = step * bank->step; frame < (step + 1) * bank->step; frame += STRIDE) {
        const double* samples = self->opening + frame * bank->channels + first_channel;
        for (size_t i = 0; i < width; i++) {
            energy += samples[i] * samples[i];
        }
    }
    return energy;
}

/// Returns the frame at which the quietest steady stretch of these channels starts.
static size_t find_quiet(const Player* self, size_t steps, size_t first_channel, size_t width) {
    double energies[PRIMING_STEPS];
    double least = HUGE_VAL;
    size_t best = 0;
    for (size_t step = 0; step < steps; step++) {
        energies[step] = energy_of(self, step, first_channel, width);
    }
    for (size_t start = 0; start + STRETCH_STEPS <= steps; start++) {
        double sum = 0.0;
        double weakest = HUGE_VAL;
        for (size_t step = start; step < start + STRETCH_STEPS; step++) {
            sum += energies[step];
            weakest = fmin(weakest, energies[step]);
        }
        if (sum < least && weakest * STRETCH_STEPS > DROPOUT_RATIO * sum) {
            least = sum;
            best = start;
        }
    }
    return best * self->bank->step;
}

static void play_quiet(const Player* self, size_t steps) {
    const Bank* bank = self->bank;
    const size_t width = bank->channels / bank->count;
    size_t starts[BANK_MAX_CHANNELS] = {0};
    for (size_t channel = 0; channel < bank->channels; channel++) {
        starts[channel] =
            channel % width == 0 ? find_quiet(self, steps, channel, width) : starts[channel - 1];
    }
    for (int pass = 0; pass < QUIET_PASSES; pass++) {
        play(self, starts, STRETCH_STEPS * bank->step, pass % 2 == 0);
    }
}

// Whatever a denoiser hears first, it takes for noise. So for speech it is given a pause. Music has
// none, and there the noise shows only between the partials of many notes.
void prime(Bank* bank, const double* opening, size_t count, bool is_speech) {
    double* scratch = g_new(double, bank->step * bank->channels);
    const Player player = {.bank = bank, .opening = opening, .scratch = scratch};
    const size_t steps = MIN(count / bank->step, PRIMING_STEPS);
    const bool seeks_a_pause = is_speech && steps >= STRETCH_STEPS;
    if (seeks_a_pause) {
        play_quiet(&player, steps);
    }
    const size_t from_the_start[BANK_MAX_CHANNELS] = {0};
    play(&player, from_the_start, seeks_a_pause ? STRETCH_STEPS * bank->step : count, true);
    g_free(scratch);
}
