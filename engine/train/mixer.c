#include "train/mixer.h"

#include "train/codec.h"
#include "train/pauses.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = TACET_EXAMPLE_SAMPLES, FADE = TACET_FADE_SAMPLES };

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

static size_t draw_offset(TacetDraw* draw) {
    return tacet_random_below(&draw->random, TACET_LOOP_SAMPLES);
}

static bool is_steady(const TacetDraw* draw) {
    return draw->purpose == TACET_KEEPS_CHANGES;
}

static float* noise_of(TacetExample* self) {
    return self->samples + TACET_EXAMPLE_LEAD;
}

static bool removes_echo(const TacetExample* self, const TacetWantedLoop* wanted) {
    return wanted->has_echo && self->limits.echo_floor < 1;
}

static void place_wanted(TacetExample* self, TacetDraw* draw, TacetIngredients loops) {
    const TacetWantedLoop* wanted = loops.wanted;
    memset(self->wanted, 0, sizeof self->wanted);
    const bool is_absent = tacet_draw_chance(draw, draw->purpose == TACET_DETECTS_MUSIC ? 0.35F
                                                   : loops.noises[0]->is_babble         ? 0.25F
                                                                                        : 0.06F);
    const size_t offset = draw_offset(draw);
    if (is_absent) {
        self->snr_db = INFINITY;
    } else {
        add_loop(self->wanted, &wanted->loop, offset, 1);
    }
    memcpy(self->clean, self->wanted, sizeof self->clean);
    if (!is_absent && removes_echo(self, wanted)) {
        add_loop(self->clean, &wanted->late_echo, offset, -1);
    }
    if (tacet_draw_chance(draw, is_steady(draw) ? 0.15F : 0.65F)) {
        tacet_add_pause(self, draw, 0,
                        tacet_draw_samples(draw, 0.1F, tacet_draw_chance(draw, 0.15F) ? 3 : 1));
    }
    if (tacet_draw_chance(draw, is_steady(draw) ? 0.1F : 0.25F)) {
        const size_t start = tacet_draw_samples(draw, 0, 3);
        tacet_add_pause(self, draw, start, tacet_draw_duration(draw, 0.3F, 2));
    }
}

static float draw_snr_db(TacetDraw* draw, bool echo_goes) {
    // Noise would hide the echo's tail, and most rooms that need `dereverb` are fairly quiet.
    if (echo_goes && tacet_draw_chance(draw, 0.35F)) {
        return tacet_draw_between(draw, 20, 70);
    }
    // Music is mostly clean. Unless speech often is too, a detector takes a room's echo for music.
    if (draw->purpose == TACET_DETECTS_MUSIC && tacet_draw_chance(draw, 0.3F)) {
        return tacet_draw_between(draw, 25, 80);
    }
    const float choice = tacet_draw_between(draw, 0, 1);
    if (choice < (is_steady(draw) ? 0.35F : 0.11F)) {
        return tacet_draw_between(draw, 45, 80);
    }
    if (is_steady(draw)) {
        return tacet_draw_between(draw, 3, 35);
    }
    return choice < 0.25F ? tacet_draw_between(draw, 18, 45) : tacet_draw_between(draw, -4, 20);
}

static void learn_profile(TacetExample* self, TacetDraw* draw, const TacetLoop* loop, float gain,
                          TacetProfiler profiler) {
    enum { FRAMES = 64, STRIDE = 1500 };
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
static size_t draw_bins(TacetDraw* draw, const TacetStft* stft) {
    const float choice = tacet_draw_between(draw, 0, 1);
    const float hz = choice < 0.02F   ? 3800
                     : choice < 0.12F ? tacet_draw_between(draw, 7500, 8100)
                                      : tacet_draw_between(draw, 8000, 22000);
    return choice < 0.2F ? (size_t)(hz / stft->bin_hz) : tacet_stft_bins(stft);
}

static TacetLimits default_limits(void) {
    return (TacetLimits){powf(10, -tacet_control_info(TACET_REDUCTION)->initial / 20), 1, 1};
}

static TacetLimits draw_limits(TacetDraw* draw, bool has_echo) {
    TacetLimits limits = default_limits();
    // The floor spends no effort on noise that most users let by. The rest need deeper gains.
    limits.floor = tacet_draw_chance(draw, 0.45F) ? limits.floor : 0;
    if (draw->is_chain && draw->purpose == TACET_KEEPS_SPEECH &&
        tacet_draw_chance(draw, has_echo ? 0.7F : 0.2F)) {
        limits.echo_floor = 0;
        // The gain for echo must leave the noise to `reduction`, wherever that is set.
        limits.floor = tacet_draw_chance(draw, 0.25F) ? 1 : tacet_draw_gain(draw, -40, -10);
    }
    return limits;
}

static void use_transform(TacetExample* self, TacetProfiler profiler, size_t bins, float top_hz) {
    const size_t banded = bins < TACET_BANDED_BINS ? bins : TACET_BANDED_BINS;
    self->transform = profiler.transform;
    self->bins = bins;
    self->top_hz = fminf(fminf(top_hz, all_hz), profiler.stft->bin_hz * (float)(banded - 4));
}

/// Returns the gain of the first noise.
static float place_noise(TacetExample* self, TacetDraw* draw, TacetIngredients loops) {
    const float gain = powf(10, -self->snr_db / 20);
    float* noise = noise_of(self);
    const size_t noises = tacet_draw_chance(draw, 0.35F) ? 2 : 1;
    // A loop of hum has a click at its joint, so it plays from its start.
    for (size_t i = 0; i < noises; ++i) {
        const size_t offset = loops.noises[i]->is_hum ? 0 : draw_offset(draw);
        add_loop(noise, loops.noises[i], offset, gain * (i ? tacet_draw_gain(draw, -20, 0) : 1));
    }
    return gain;
}

static void change_noise(TacetExample* self, TacetDraw* draw) {
    const size_t change = tacet_draw_samples(draw, 0.3F, 2.5F);
    const bool rises = tacet_draw_chance(draw, 0.8F);
    tacet_scale_stretch(noise_of(self), rises ? 0 : change, rises ? change : SAMPLES,
                        tacet_draw_gain(draw, rises ? -50 : -35, -6));
    // Even in mid-word, or the network takes noise that follows on for a voice that is held.
    if (rises && tacet_draw_chance(draw, 0.5F)) {
        tacet_scale_stretch(self->wanted, change, SAMPLES, 0);
        tacet_scale_stretch(self->clean, change, SAMPLES, 0);
    }
}

/// Adds a loop from `start` to `end`, with fades.
static void add_stretch(float* samples, const TacetLoop* loop, size_t offset, float gain,
                        size_t start, size_t end) {
    for (size_t i = start; i < end; ++i) {
        const size_t edge = start > 0 && i - start < end - i ? i - start : end - i;
        samples[i] += (edge < FADE ? gain * (float)edge / FADE : gain) *
                      loop->samples[(offset + i) % TACET_LOOP_SAMPLES];
    }
}

/// A bark or a slam in a quiet room, during speech or after it.
static void add_events(TacetExample* self, TacetDraw* draw, const TacetLoop* events) {
    const size_t start = tacet_draw_samples(draw, 0.2F, 2.8F);
    const size_t offset = draw_offset(draw);
    add_stretch(noise_of(self), events, offset, tacet_draw_gain(draw, -14, 4), start, SAMPLES);
    if (start > TACET_TRAINING_RATE && tacet_draw_chance(draw, 0.6F)) {
        tacet_mute_wanted(self, start - tacet_draw_samples(draw, 0, 0.6F), SAMPLES);
    }
    self->snr_db = 10;
}

static void add_music(TacetExample* self, TacetDraw* draw, const TacetLoop* music, float snr_db) {
    const bool is_for_detector = draw->purpose == TACET_DETECTS_MUSIC;
    const size_t start = tacet_draw_chance(draw, 0.6F) ? 0 : tacet_draw_samples(draw, 0.3F, 2.5F);
    const size_t end =
        start == 0 && tacet_draw_chance(draw, 0.15F) ? tacet_draw_samples(draw, 1, 3) : SAMPLES;
    const size_t offset = draw_offset(draw);
    add_stretch(noise_of(self), music, offset, powf(10, -snr_db / 20), start, end);
    self->music_is_solo = is_for_detector && snr_db < 3;
    if (self->music_is_solo) {
        tacet_mute_wanted(self, start, end - start);
    }
    self->music_hops[0] = start / TACET_EXAMPLE_HOP;
    self->music_hops[1] = end / TACET_EXAMPLE_HOP;
    self->snr_db = fminf(self->snr_db, snr_db);
}

/// The SNR of the music to add, or infinity for none. It may lower the noise.
static float draw_music_snr_db(TacetExample* self, TacetDraw* draw) {
    if (draw->purpose != TACET_DETECTS_MUSIC) {
        return tacet_draw_chance(draw, 0.06F) ? tacet_draw_between(draw, 4, 24) : INFINITY;
    }
    if (tacet_draw_chance(draw, 0.6F)) {
        return INFINITY;
    }
    const float snr_db = tacet_draw_chance(draw, 0.55F) ? tacet_draw_between(draw, -6, 3)
                                                        : tacet_draw_between(draw, 5, 22);
    // Music that is buried in noise is not worth keeping at the price of that noise.
    const float most_db = tacet_draw_chance(draw, 0.45F) ? 24 : 70;
    self->snr_db = snr_db + tacet_draw_between(draw, 10, most_db);
    return snr_db;
}

/// A gate before Tacet lets the noise through only with the speech.
static void gate_noise(TacetExample* self, TacetDraw* draw) {
    enum { HOP = TACET_EXAMPLE_HOP };
    const size_t hold = tacet_draw_samples(draw, 0.05F, 0.4F);
    const float closed = tacet_draw_gain(draw, -50, -12);
    size_t open_until = 0;
    float gain = closed;
    for (size_t start = 0; start < SAMPLES; start += HOP) {
        open_until = tacet_sum_of_squares(self->wanted + start, HOP) > 0.1F * HOP ? start + hold
                                                                                  : open_until;
        for (size_t i = start; i < start + HOP; ++i) {
            gain += start < open_until ? 0.01F * (1 - gain) : 0.001F * (closed - gain);
            noise_of(self)[i] *= gain;
        }
    }
}

/// Unless noise fades in too, a detector learns that whatever fades in is music.
static void fade_in(TacetExample* self, TacetDraw* draw) {
    const size_t length = tacet_draw_duration(draw, 0.003F, 0.4F);
    for (size_t i = 0; i < length; ++i) {
        const float along = (float)(i + 1) / (float)length;
        noise_of(self)[i] *= along * along;
        self->wanted[i] *= along * along;
    }
}

/// Joins the noise and the wanted sound. What clipping does is part of the target: no gain mends
/// it.
static void join(TacetExample* self, float ceiling) {
    float* noisy = noise_of(self);
    const float noise_kept = self->limits.echo_floor < 1 ? self->limits.floor : 0;
    for (size_t i = 0; i < SAMPLES; ++i) {
        const float sum = noisy[i] + self->wanted[i];
        const float clipped = sum > ceiling ? ceiling : sum < -ceiling ? -ceiling : sum;
        self->clean[i] += noise_kept * noisy[i] + (clipped - sum);
        self->wanted[i] += clipped - sum;
        noisy[i] = clipped;
    }
}

void tacet_mix_varied(TacetExample* self, TacetDraw* draw, TacetIngredients loops,
                      TacetProfiler profiler) {
    const bool steady = is_steady(draw);
    const bool detects = draw->purpose == TACET_DETECTS_MUSIC;
    self->limits = draw_limits(draw, loops.wanted->has_echo);
    self->speech_weight = steady ? 0.15F : 1;
    use_transform(self, profiler, draw_bins(draw, profiler.stft), loops.wanted->top_hz);
    memset(self->samples, 0, sizeof self->samples);
    memset(self->music_hops, 0, sizeof self->music_hops);

    self->snr_db = draw_snr_db(draw, removes_echo(self, loops.wanted));
    const float music_snr_db = loops.music ? draw_music_snr_db(self, draw) : INFINITY;
    const bool has_events = !steady && isinf(music_snr_db) && tacet_draw_chance(draw, 0.14F);
    self->snr_db = has_events ? tacet_draw_between(draw, 15, 60) : self->snr_db;
    const float gain = place_noise(self, draw, loops);
    place_wanted(self, draw, loops);
    if (has_events) {
        add_events(self, draw, loops.events);
    } else if (loops.music && !isinf(music_snr_db)) {
        add_music(self, draw, loops.music, music_snr_db);
    } else if (tacet_draw_chance(draw, steady ? 0.04F : detects ? 0.25F : 0.17F)) {
        change_noise(self, draw);
    } else if (!steady && tacet_draw_chance(draw, 0.03F)) {
        gate_noise(self, draw);
    }
    if (detects && tacet_draw_chance(draw, 0.55F)) {
        fade_in(self, draw);
    }
    const float profile_chance = !steady ? 0.12F : loops.noises[0]->is_hum ? 0.65F : 0.25F;
    self->has_profile = tacet_draw_chance(draw, profile_chance);
    if (self->has_profile) {
        learn_profile(self, draw, loops.noises[0], gain, profiler);
    }
    const bool clips = self->snr_db > 8 && tacet_draw_chance(draw, 0.05F);
    join(self, clips ? tacet_draw_ratio(draw, 1.5F, 5) : INFINITY);
    if (tacet_draw_chance(draw, 0.08F)) {
        tacet_add_codec(self, draw, &profiler.stft->fft, tacet_draw_between(draw, 4, 20));
    }
}

void tacet_mix_plain(TacetExample* self, TacetIngredients loops, float snr_db,
                     TacetProfiler profiler) {
    self->limits = default_limits();
    self->has_profile = false;
    self->snr_db = snr_db;
    use_transform(self, profiler, tacet_stft_bins(profiler.stft), loops.wanted->top_hz);
    memcpy(self->wanted, loops.wanted->loop.samples, sizeof self->wanted);
    memcpy(self->clean, self->wanted, sizeof self->clean);
    tacet_mute_wanted(self, 0, TACET_TRAINING_RATE / 2);
    memset(self->samples, 0, sizeof self->samples);
    add_loop(noise_of(self), loops.noises[0], 0, powf(10, -snr_db / 20));
    join(self, INFINITY);
}
