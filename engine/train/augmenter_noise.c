// Loops of noise, recorded or made up.
#include "train/augmenter.h"
#include "train/synth.h"

#include <math.h>
#include <string.h>

typedef enum {
    RECORDED,
    EVENTS,
    STEADIED,
    HISS,
    HUM,
    BABBLE,
    CLATTER,
    TONES,
    WIND,
    STEPS,
    CALLS,
    RUMBLE,
    KINDS
} NoiseKind;

/// The chance of each kind for a model of speech and for one of steady noise, and of a room. Hum is
/// rare, since it is cancelled beforehand, and a model that hunts it takes bass notes.
static const struct {
    float chance[2];
    float in_room;
} noise_kinds[KINDS] = {
    [RECORDED] = {{0, 0}, 0.15F},  [CALLS] = {{0.07F, 0}, 0.4F},   [EVENTS] = {{0.14F, 0}, 0.5F},
    [STEADIED] = {{0.04F, 0.33F}}, [HISS] = {{0.07F, 0.63F}},      [HUM] = {{0.04F, 1}},
    [BABBLE] = {{0.1F, 0}, 0.9F},  [CLATTER] = {{0.11F, 0}, 0.6F}, [TONES] = {{0.05F, 0}, 0.6F},
    [WIND] = {{0.04F, 0}},         [STEPS] = {{0, 0}, 0.4F},       [RUMBLE] = {{0.03F, 0}, 1},
};

static NoiseKind choose_noise(TacetDraw* draw) {
    // Hiss must not hide music from a detector, nor babble or footsteps pass for it. Nor must
    // rumble, in which a room's modes ring like bass notes.
    if (draw->purpose == TACET_DETECTS_MUSIC && tacet_draw_chance(draw, 0.5F)) {
        static const NoiseKind trying[] = {HISS, HISS, BABBLE, STEPS, STEPS, RUMBLE, RUMBLE};
        return trying[tacet_random_below(&draw->random, sizeof trying / sizeof *trying)];
    }
    float choice = tacet_draw_between(draw, 0, 1);
    for (size_t kind = 0; kind < KINDS; ++kind) {
        choice -= noise_kinds[kind].chance[draw->purpose == TACET_KEEPS_CHANGES];
        if (choice < 0) {
            return (NoiseKind)kind;
        }
    }
    return RECORDED;
}

/// One short sound at an even pace, as in walking or hammering.
static void make_steps(TacetDraw* draw, TacetSource source) {
    if (tacet_draw_chance(draw, 0.25F)) {
        tacet_synth_clatter(draw, source.samples, source.count);
    } else {
        tacet_source_find(draw, TACET_SOUND_NOISE, 6, 25, source);
    }
    const size_t period = tacet_draw_duration(draw, 0.18F, 1.2F);
    size_t peak = 0;
    for (size_t i = TACET_FADE_SAMPLES; i + period < source.count; ++i) {
        peak = fabsf(source.samples[i]) > fabsf(source.samples[peak]) ? i : peak;
    }
    memmove(source.samples, source.samples + peak - (peak ? TACET_FADE_SAMPLES : 0),
            period * sizeof(float));
    tacet_source_set_level((TacetSource){source.samples, period}, 1);
    for (size_t i = period; i < source.count; ++i) {
        source.samples[i] = source.samples[i - period];
    }
}

static void make_noise(TacetDraw* draw, NoiseKind kind, TacetSource source) {
    if (kind == HISS || kind == WIND || kind == RUMBLE) {
        tacet_synth_hiss(draw, 1, source.samples, source.count);
    } else if (kind == HUM) {
        tacet_synth_hum(draw, source.samples, source.count);
    } else if (kind == CLATTER) {
        tacet_synth_clatter(draw, source.samples, source.count);
    } else if (kind == CALLS) {
        tacet_source_find_call(draw, source);
    } else if (kind == STEPS) {
        make_steps(draw, source);
    } else if (kind == TONES) {
        tacet_synth_tones(draw, source.samples, source.count);
    } else if (kind == BABBLE) {
        const float spread_db = tacet_draw_between(draw, 3, 14);
        for (size_t talkers = 5 + tacet_random_below(&draw->random, 12); talkers > 0; --talkers) {
            tacet_draw_stretch(draw, TACET_SOUND_SPEECH, tacet_draw_gain(draw, -spread_db, 0),
                               source.samples, source.count);
        }
    } else {
        tacet_source_find(draw, TACET_SOUND_NOISE, kind == EVENTS ? 6 : 1, 22, source);
    }
    if (kind == WIND || (kind == RECORDED && tacet_draw_chance(draw, 0.12F))) {
        tacet_synth_gusts(draw, source.samples, source.count);
    }
}

static TacetTone draw_tone(TacetDraw* draw, NoiseKind kind) {
    TacetTone tone = {tacet_draw_between(draw, 0, 8)};
    const bool is_low = kind == WIND || kind == RUMBLE;
    tone.tilt_db_an_octave = kind == HISS ? tacet_draw_between(draw, -7, 2)
                             : is_low     ? tacet_draw_between(draw, -12, -3)
                                          : tacet_draw_between(draw, -2, 2);
    if (kind == RUMBLE) {
        tone.low_cut_hz = tacet_draw_ratio(draw, 25, 120);
        tone.high_cut_hz = tacet_draw_ratio(draw, 70, 700);
        return tone;
    }
    tone.low_cut_hz =
        kind == WIND || tacet_draw_chance(draw, 0.25F) ? tacet_draw_ratio(draw, 30, 400) : 12;
    tone.high_cut_hz =
        tacet_draw_chance(draw, 0.15F) ? tacet_draw_ratio(draw, 800, 12000) : TACET_NO_CUT_HZ;
    return tone;
}

void tacet_augmenter_noise(TacetAugmenter* self, TacetDraw* draw, TacetLoop* loop) {
    const NoiseKind kind = choose_noise(draw);
    const bool is_made_up =
        kind == HUM || kind == HISS || kind == WIND || kind == RUMBLE || kind == TONES;
    make_noise(draw, kind, tacet_loop_begin(self, draw, is_made_up ? 0 : 0.8F));
    tacet_loop_transform(self, 0);
    if (kind == STEADIED) {
        tacet_loop_make_steady(self, draw);
    }
    tacet_loop_change_tone(self, draw, draw_tone(draw, kind));
    if (tacet_draw_chance(draw, noise_kinds[kind].in_room)) {
        tacet_loop_add_room(self, draw, -8, false);
    }
    tacet_loop_finish(self, loop, NULL);
    loop->is_hum = kind == HUM;
    loop->is_babble = kind == BABBLE;
    loop->is_call = kind == CALLS;
    loop->has_gaps = loop->is_call || kind == EVENTS || kind == TONES ||
                     (kind == CLATTER && tacet_draw_chance(draw, 0.4F));
}
