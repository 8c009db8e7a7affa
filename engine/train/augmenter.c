#include "train/augmenter.h"

#include "train/synth.h"

/// Speech that has noise of its own would teach the network to keep noise, so it is tried less.
static void find_speech(TacetDraw* draw, TacetSource source) {
    const bool is_studio =
        tacet_draw_has(draw, TACET_SOUND_STUDIO) && tacet_draw_chance(draw, 0.5F);
    tacet_source_find(draw, is_studio ? TACET_SOUND_STUDIO : TACET_SOUND_SPEECH, is_studio ? 2 : 4,
                      38, source);
}

/// A laugh, a scream, a whisper or singing, often straight after speech.
static void make_expressive(TacetDraw* draw, TacetSource source) {
    if (tacet_draw_chance(draw, 0.6F)) {
        const TacetSource speech = {
            source.samples, (size_t)((float)source.count * tacet_draw_between(draw, 0.3F, 0.6F))};
        find_speech(draw, speech);
        tacet_source_set_level(speech, tacet_draw_gain(draw, -9, 6));
        source = (TacetSource){source.samples + speech.count, source.count - speech.count};
    }
    const float choice = tacet_draw_between(draw, 0, 1);
    if (tacet_draw_has(draw, TACET_SOUND_EXPRESSIVE) && choice < 0.6F) {
        tacet_source_find(draw, TACET_SOUND_EXPRESSIVE, 1, 0, source);
    } else if (tacet_draw_chance(draw, 0.5F) && draw->purpose != TACET_DETECTS_MUSIC) {
        tacet_synth_notes(draw, true, source.samples, source.count);
    } else if (tacet_draw_chance(draw, 0.25F)) {
        tacet_synth_screams(draw, source.samples, source.count);
    } else {
        tacet_synth_laughter(draw, source.samples, source.count);
    }
    tacet_source_set_level(source, 1);
}

static void play_band(TacetDraw* draw, TacetSource source) {
    for (size_t players = 1 + tacet_random_below(&draw->random, 3); players > 0; --players) {
        tacet_synth_notes(draw, tacet_draw_chance(draw, 0.15F), source.samples, source.count);
    }
    if (tacet_draw_chance(draw, 0.3F)) {
        tacet_synth_clatter(draw, source.samples, source.count);
    } else if (tacet_draw_chance(draw, 0.6F)) {
        tacet_source_set_level(source, tacet_draw_gain(draw, -50, -15));
        tacet_synth_drums(draw, source.samples, source.count);
    }
}

static TacetTone microphone_tone(TacetDraw* draw) {
    TacetTone tone = {tacet_draw_between(draw, 0, 6), .high_cut_hz = TACET_NO_CUT_HZ};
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
        tacet_source_find(draw, TACET_SOUND_MUSIC, 1, 0, source);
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
    tacet_loop_transform(self, TACET_FADE_SAMPLES);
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
        tacet_source_find(draw, TACET_SOUND_MUSIC, 1, 0, source);
    } else if (choice < 0.94F) {
        tacet_synth_melody(draw, source.samples, source.count);
    } else {
        tacet_synth_drums(draw, source.samples, source.count);
    }
    tacet_loop_transform(self, TACET_FADE_SAMPLES);
    tacet_loop_change_tone(self, draw, microphone_tone(draw));
    if (tacet_draw_chance(draw, choice < 0.82F ? 0.15F : 0.5F)) {
        tacet_loop_add_room(self, draw, -12, false);
    }
    tacet_loop_finish(self, loop, NULL);
}
