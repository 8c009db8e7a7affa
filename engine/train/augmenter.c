#include "train/augmenter.h"

#include "train/synth.h"

#include <math.h>
#include <string.h>

enum { FADE = 480 };

static const float no_cut_hz = 1e6F;

/// How far the quietest moment lies under the mean, in decibels.
static float dynamic_range_db(const float* samples, size_t count) {
    enum { SPAN = 2400 };
    float total = 0;
    float least = INFINITY;
    for (size_t start = 0; start + SPAN <= count; start += SPAN) {
        const float power = tacet_sum_of_squares(samples + start, SPAN);
        total += power * SPAN / (float)count;
        least = power < least ? power : least;
    }
    return total > 0 ? 10 * log10f(total / (least + 1e-20F)) : 0;
}

/// Takes the first of a few stretches that has this dynamic range, or else the last.
static void find_stretch(TacetDraw* draw, TacetSoundKind kind, int tries, float range_db,
                         TacetSource source) {
    do {
        memset(source.samples, 0, source.count * sizeof *source.samples);
        tacet_draw_stretch(draw, kind, 1, source.samples, source.count);
    } while (--tries > 0 && dynamic_range_db(source.samples, source.count) < range_db);
}

/// Speech that has noise of its own would teach the network to keep noise, so it is tried less.
static void find_speech(TacetDraw* draw, TacetSource source) {
    const bool is_studio =
        tacet_draw_has(draw, TACET_SOUND_STUDIO) && tacet_draw_chance(draw, 0.5F);
    find_stretch(draw, is_studio ? TACET_SOUND_STUDIO : TACET_SOUND_SPEECH, is_studio ? 2 : 4, 38,
                 source);
}

static void set_level(TacetSource source, float rms) {
    const float power = tacet_sum_of_squares(source.samples, source.count) / (float)source.count;
    const float gain = power > 0 ? rms / sqrtf(power) : 0;
    for (size_t i = 0; i < source.count; ++i) {
        const size_t edge = i < source.count - i ? i : source.count - i;
        source.samples[i] *= edge < FADE ? gain * (float)edge / FADE : gain;
    }
}

/// A laugh, a scream, a whisper or singing, often straight after speech.
static void make_expressive(TacetDraw* draw, TacetSource source) {
    if (tacet_draw_chance(draw, 0.6F)) {
        const TacetSource speech = {
            source.samples, (size_t)((float)source.count * tacet_draw_between(draw, 0.3F, 0.6F))};
        find_speech(draw, speech);
        set_level(speech, tacet_draw_gain(draw, -9, 6));
        source = (TacetSource){source.samples + speech.count, source.count - speech.count};
    }
    const float choice = tacet_draw_between(draw, 0, 1);
    if (tacet_draw_has(draw, TACET_SOUND_EXPRESSIVE) && choice < 0.6F) {
        find_stretch(draw, TACET_SOUND_EXPRESSIVE, 1, 0, source);
    } else if (tacet_draw_chance(draw, 0.5F) && draw->purpose != TACET_DETECTS_MUSIC) {
        tacet_synth_notes(draw, true, source.samples, source.count);
    } else if (tacet_draw_chance(draw, 0.25F)) {
        tacet_synth_screams(draw, source.samples, source.count);
    } else {
        tacet_synth_laughter(draw, source.samples, source.count);
    }
    set_level(source, 1);
}

static void play_band(TacetDraw* draw, TacetSource source) {
    for (size_t players = 1 + tacet_random_below(&draw->random, 3); players > 0; --players) {
        tacet_synth_notes(draw, tacet_draw_chance(draw, 0.15F), source.samples, source.count);
    }
    if (tacet_draw_chance(draw, 0.3F)) {
        tacet_synth_clatter(draw, source.samples, source.count);
    } else if (tacet_draw_chance(draw, 0.6F)) {
        set_level(source, tacet_draw_gain(draw, -50, -15));
        tacet_synth_drums(draw, source.samples, source.count);
    }
}

static TacetTone microphone_tone(TacetDraw* draw) {
    TacetTone tone = {tacet_draw_between(draw, 0, 6), .high_cut_hz = no_cut_hz};
    tone.tilt_db_an_octave = tacet_draw_between(draw, -1.5F, 1.5F);
    tone.low_cut_hz = tacet_draw_chance(draw, 0.15F) ? tacet_draw_ratio(draw, 60, 300) : 30;
    return tone;
}

void tacet_augmenter_wanted(TacetAugmenter* self, TacetDraw* draw, TacetWantedLoop* wanted) {
    const bool is_steady = draw->purpose == TACET_KEEPS_CHANGES;
    const TacetSource source = tacet_loop_begin(self, draw, is_steady ? 0.9F : 0.7F);
    const float choice = tacet_draw_between(draw, 0, 1);
    const bool is_music = is_steady && choice < 0.82F;
    if (is_music && choice < 0.67F && tacet_draw_has(draw, TACET_SOUND_MUSIC)) {
        find_stretch(draw, TACET_SOUND_MUSIC, 1, 0, source);
    } else if (is_music) {
        play_band(draw, source);
    } else if (tacet_draw_chance(draw, 0.13F)) {
        make_expressive(draw, source);
    } else {
        find_speech(draw, source);
        if (tacet_draw_chance(draw, 0.03F)) { // Two people talk at once.
            tacet_draw_stretch(draw, TACET_SOUND_SPEECH, 1, source.samples, source.count);
        }
    }
    tacet_loop_transform(self, FADE);
    wanted->top_hz = is_music ? 20000 : tacet_loop_top_hz(self);
    tacet_loop_change_tone(self, draw, microphone_tone(draw));
    // An echoing voice rings as music does, so a detector meets more of them.
    const bool is_for_detector = draw->purpose == TACET_DETECTS_MUSIC;
    const bool in_room = tacet_draw_chance(draw, is_for_detector  ? 0.55F
                                                 : draw->is_chain ? 0.45F
                                                                  : 0.3F);
    wanted->has_echo = in_room && draw->is_chain && draw->purpose == TACET_KEEPS_SPEECH;
    if (in_room) {
        tacet_loop_add_room(self, draw, is_for_detector ? -4 : -12, wanted->has_echo);
    }
    tacet_loop_finish(self, &wanted->loop, wanted->has_echo ? &wanted->late_echo : NULL);
}

void tacet_augmenter_music(TacetAugmenter* self, TacetDraw* draw, TacetLoop* loop) {
    const TacetSource source = tacet_loop_begin(self, draw, 0.8F);
    // Recordings are short of solo lines and of drums alone.
    const float choice = tacet_draw_between(draw, 0, 1);
    if (draw->purpose != TACET_DETECTS_MUSIC || choice < 0.82F) {
        find_stretch(draw, TACET_SOUND_MUSIC, 1, 0, source);
    } else if (choice < 0.94F) {
        tacet_synth_melody(draw, source.samples, source.count);
    } else {
        tacet_synth_drums(draw, source.samples, source.count);
    }
    tacet_loop_transform(self, FADE);
    tacet_loop_change_tone(self, draw, microphone_tone(draw));
    if (tacet_draw_chance(draw, choice < 0.82F ? 0.15F : 0.5F)) {
        tacet_loop_add_room(self, draw, -12, false);
    }
    tacet_loop_finish(self, loop, NULL);
}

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
    KINDS
} NoiseKind;

/// The chance of each kind for a model of speech and for one of steady noise, and of a room. Hum is
/// rare, since it is cancelled beforehand, and a model that hunts it takes bass notes.
static const struct {
    float chance[2];
    float in_room;
} noise_kinds[KINDS] = {
    [RECORDED] = {{0, 0}, 0.15F},   [EVENTS] = {{0.17F, 0}, 0.5F}, [STEADIED] = {{0.04F, 0.33F}},
    [HISS] = {{0.07F, 0.63F}},      [HUM] = {{0.04F, 1}},          [BABBLE] = {{0.1F, 0}, 0.9F},
    [CLATTER] = {{0.11F, 0}, 0.6F}, [TONES] = {{0.05F, 0}, 0.6F},  [WIND] = {{0.04F, 0}},
    [STEPS] = {{0, 0}, 0.4F},
};

static NoiseKind choose_noise(TacetDraw* draw) {
    // Hiss must not hide music from a detector, nor babble or footsteps pass for it.
    if (draw->purpose == TACET_DETECTS_MUSIC && tacet_draw_chance(draw, 0.4F)) {
        static const NoiseKind trying[] = {HISS, HISS, BABBLE, STEPS, STEPS};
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
        find_stretch(draw, TACET_SOUND_NOISE, 6, 25, source);
    }
    const size_t period = (size_t)(TACET_TRAINING_RATE * tacet_draw_ratio(draw, 0.18F, 1.2F));
    size_t peak = 0;
    for (size_t i = FADE; i + period < source.count; ++i) {
        peak = fabsf(source.samples[i]) > fabsf(source.samples[peak]) ? i : peak;
    }
    memmove(source.samples, source.samples + peak - (peak ? FADE : 0), period * sizeof(float));
    set_level((TacetSource){source.samples, period}, 1);
    for (size_t i = period; i < source.count; ++i) {
        source.samples[i] = source.samples[i - period];
    }
}

static void make_noise(TacetDraw* draw, NoiseKind kind, TacetSource source) {
    if (kind == HISS || kind == WIND) {
        tacet_synth_hiss(draw, 1, source.samples, source.count);
    } else if (kind == HUM) {
        tacet_synth_hum(draw, source.samples, source.count);
    } else if (kind == CLATTER) {
        tacet_synth_clatter(draw, source.samples, source.count);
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
        find_stretch(draw, TACET_SOUND_NOISE, kind == EVENTS ? 6 : 1, 22, source);
    }
    if (kind == WIND || (kind == RECORDED && tacet_draw_chance(draw, 0.12F))) {
        tacet_synth_gusts(draw, source.samples, source.count);
    }
}

void tacet_augmenter_noise(TacetAugmenter* self, TacetDraw* draw, TacetLoop* loop) {
    const NoiseKind kind = choose_noise(draw);
    const bool is_made_up = kind == HUM || kind == HISS || kind == WIND || kind == TONES;
    make_noise(draw, kind, tacet_loop_begin(self, draw, is_made_up ? 0 : 0.8F));
    tacet_loop_transform(self, 0);
    if (kind == STEADIED) {
        tacet_loop_make_steady(self, draw);
    }
    TacetTone tone = {tacet_draw_between(draw, 0, 8)};
    tone.tilt_db_an_octave = kind == HISS   ? tacet_draw_between(draw, -7, 2)
                             : kind == WIND ? tacet_draw_between(draw, -12, -3)
                                            : tacet_draw_between(draw, -2, 2);
    tone.low_cut_hz =
        kind == WIND || tacet_draw_chance(draw, 0.25F) ? tacet_draw_ratio(draw, 30, 400) : 12;
    tone.high_cut_hz =
        tacet_draw_chance(draw, 0.15F) ? tacet_draw_ratio(draw, 800, 12000) : no_cut_hz;
    tacet_loop_change_tone(self, draw, tone);
    if (tacet_draw_chance(draw, noise_kinds[kind].in_room)) {
        tacet_loop_add_room(self, draw, -8, false);
    }
    tacet_loop_finish(self, loop, NULL);
    loop->is_hum = kind == HUM;
    loop->is_babble = kind == BABBLE;
    loop->has_gaps =
        kind == EVENTS || kind == TONES || (kind == CLATTER && tacet_draw_chance(draw, 0.4F));
}
