#include "train/mixer.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = TACET_EXAMPLE_SAMPLES, FADE = 480 };

static const float all_hz = 20000;

static void add_loop(float* samples, const TacetLoop* loop, size_t offset, float gain) {
    const size_t first =
        TACET_LOOP_SAMPLES - offset < SAMPLES ? TACET_LOOP_SAMPLES - offset : SAMPLES;
    for (size_t i = 0; i < first; ++i) {
        samples[i] += gain * loop->samples[offset + i];
    }
    for (size_t i = first; i < SAMPLES; ++i) {
        samples[i] += gain * loop->samples[i - first];
    }
}

static size_t draw_samples(TacetDraw* draw, float least_seconds, float most_seconds) {
    return (size_t)(TACET_TRAINING_RATE * tacet_draw_between(draw, least_seconds, most_seconds));
}

/// Scales a stretch, with a short fade at each end that lies inside the example.
static void scale_stretch(float* samples, size_t start, size_t length, float gain) {
    const size_t end = start + length < SAMPLES ? start + length : SAMPLES;
    for (size_t i = start; i < end; ++i) {
        const size_t in = start > 0 ? i - start : FADE;
        const size_t out = end < SAMPLES ? end - i : FADE;
        const size_t edge = in < out ? in : out;
        samples[i] *= edge >= FADE ? gain : 1 + (gain - 1) * (float)edge / FADE;
    }
}

static void place_wanted(TacetExample* self, TacetDraw* draw, const TacetLoop* loop) {
    memset(self->clean, 0, sizeof self->clean);
    if (tacet_draw_chance(draw, 0.05F)) {
        return;
    }
    add_loop(self->clean, loop, tacet_random_below(&draw->random, TACET_LOOP_SAMPLES), 1);
    if (tacet_draw_chance(draw, draw->steady_only ? 0.25F : 0.65F)) {
        scale_stretch(self->clean, 0, draw_samples(draw, 0.1F, 1), 0);
    }
    if (tacet_draw_chance(draw, 0.2F)) {
        const size_t start = draw_samples(draw, 0, 3);
        scale_stretch(self->clean, start, draw_samples(draw, 0.3F, 2), 0);
    }
}

static float draw_noise_gain(TacetDraw* draw) {
    const float choice = tacet_draw_between(draw, 0, 1);
    if (choice < (draw->steady_only ? 0.25F : 0.12F)) {
        return tacet_draw_gain(draw, -80, -45);
    }
    if (draw->steady_only) {
        return tacet_draw_gain(draw, -35, -3);
    }
    return choice < 0.23F ? tacet_draw_gain(draw, -40, -18) : tacet_draw_gain(draw, -20, 4);
}

static void learn_profile(TacetExample* self, TacetDraw* draw, const TacetLoop* loop, float gain,
                          TacetProfiler profiler) {
    enum { FRAMES = 96, STRIDE = 1000 };
    // Now and then the noise is no longer as it was learned.
    const float drift = tacet_draw_chance(draw, 0.15F) ? tacet_draw_gain(draw, -15, 15)
                                                       : tacet_draw_gain(draw, -1, 1);
    self->profile = (TacetBands){0};
    for (size_t frame = 2; frame < FRAMES + 2; ++frame) {
        tacet_stft_analyse(profiler.stft, loop->samples + frame * STRIDE, TACET_BANDED_BINS,
                           profiler.scratch);
        profiler.features->add_power(profiler.scratch, gain * gain * drift * drift / FRAMES,
                                     &self->profile);
    }
    for (size_t band = tacet_bands_within(self->bins); band < TACET_BANDS; ++band) {
        self->profile.at[band] = 0;
    }
}

/// The common rates below 48 kHz, as the bins that they fill.
static size_t draw_bins(TacetDraw* draw) {
    const float choice = tacet_draw_between(draw, 0, 1);
    return choice < 0.02F   ? 81
           : choice < 0.12F ? 161
           : choice < 0.2F  ? 170 + tacet_random_below(&draw->random, 300)
                            : TACET_BANDED_BINS + 1;
}

static float default_floor(void) {
    return powf(10, -tacet_control_info(TACET_REDUCTION)->initial / 20);
}

void tacet_mix_varied(TacetExample* self, TacetDraw* draw, TacetIngredients loops,
                      TacetProfiler profiler) {
    place_wanted(self, draw, loops.wanted);
    // The floor spends no effort on noise that most users let by. The rest need deeper gains.
    self->floor = tacet_draw_chance(draw, 0.55F) ? default_floor() : 0;
    self->heed_speech = draw->steady_only ? 0.15F : 1;
    self->bins = draw_bins(draw);
    self->top_hz =
        fminf(fminf(loops.wanted->top_hz, all_hz), profiler.stft->bin_hz * (float)(self->bins - 4));

    const float gain = draw_noise_gain(draw);
    float* noisy = self->samples + TACET_EXAMPLE_LEAD;
    memset(self->samples, 0, sizeof self->samples);
    const size_t noises = tacet_draw_chance(draw, 0.35F) ? 2 : 1;
    // A loop of hum has a click at its joint, so it plays from its start.
    for (size_t i = 0; i < noises; ++i) {
        const size_t offset =
            loops.noises[i]->is_hum ? 0 : tacet_random_below(&draw->random, TACET_LOOP_SAMPLES);
        add_loop(noisy, loops.noises[i], offset, gain * (i ? tacet_draw_gain(draw, -20, 0) : 1));
    }
    if (tacet_draw_chance(draw, draw->steady_only ? 0.04F : 0.14F)) {
        const size_t change = draw_samples(draw, 0.3F, 2.5F);
        const bool rises = tacet_draw_chance(draw, 0.8F);
        scale_stretch(noisy, rises ? 0 : change, rises ? change : SAMPLES,
                      tacet_draw_gain(draw, rises ? -50 : -35, -6));
        if (rises && tacet_draw_chance(draw, 0.4F)) {
            scale_stretch(self->clean, change, SAMPLES, 0);
        }
    }
    const float profile_chance = !draw->steady_only        ? 0.15F
                                 : loops.noises[0]->is_hum ? 0.65F
                                                           : 0.3F;
    self->has_profile = tacet_draw_chance(draw, profile_chance);
    if (self->has_profile) {
        learn_profile(self, draw, loops.noises[0], gain, profiler);
    }
    const float offset = tacet_draw_chance(draw, 0.03F) ? tacet_draw_gain(draw, -40, 0) : 0;
    for (size_t i = 0; i < SAMPLES; ++i) {
        noisy[i] += self->clean[i] + offset;
    }
}

void tacet_mix_plain(TacetExample* self, TacetIngredients loops, float snr_db) {
    memcpy(self->clean, loops.wanted->samples, sizeof self->clean);
    scale_stretch(self->clean, 0, TACET_TRAINING_RATE / 2, 0);
    float* noisy = memcpy(self->samples + TACET_EXAMPLE_LEAD, self->clean, sizeof self->clean);
    add_loop(noisy, loops.noises[0], 0, powf(10, -snr_db / 20));
    self->has_profile = false;
    self->floor = default_floor();
    self->bins = TACET_BANDED_BINS + 1;
    self->top_hz = fminf(loops.wanted->top_hz, all_hz);
}
