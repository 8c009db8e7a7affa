/// Turns a stretch of sound into a loop by way of its spectrum, where its speed, tone and room are
/// changed.
#ifndef TACET_TRAIN_LOOP_H
#define TACET_TRAIN_LOOP_H

#include "base/memory.h"
#include "train/corpus.h"

enum {
    TACET_LOOP_SAMPLES = 3 << 16, ///< 4.1 s
    TACET_FADE_SAMPLES = 480,
};

/// Sound of unit power whose end runs on into its start.
typedef struct {
    TACET_ALIGNED float samples[TACET_LOOP_SAMPLES];
    bool is_hum;
    bool is_babble;
    bool is_call;
    bool has_gaps;
} TacetLoop;

/// Plans and room to work in, for one thread.
typedef struct TacetAugmenter TacetAugmenter;

/// Samples to fill, which start as silence.
typedef struct {
    float* samples;
    size_t count;
} TacetSource;

/// Takes the first of a few stretches that has this dynamic range, or else the last.
void tacet_source_find(TacetDraw* draw, TacetSoundKind kind, int tries, float range_db,
                       TacetSource source);

/// Looks among the noises for a bark, a cry or a horn: pitched as a voice is, and so the hardest to
/// tell from one. Takes the last stretch tried if there is none.
void tacet_source_find_call(TacetDraw* draw, TacetSource source);

/// It also fades the ends.
void tacet_source_set_level(TacetSource source, float rms);

#define TACET_NO_CUT_HZ 1e6F

/// A tilt, some broad bumps and dips, and a cut at either end, as microphones have.
typedef struct {
    float depth_db;
    float tilt_db_an_octave;
    float low_cut_hz;
    float high_cut_hz;
} TacetTone;

/// Returns NULL when out of memory.
TacetAugmenter* tacet_augmenter_new(void);

/// NULL is allowed.
void tacet_augmenter_free(TacetAugmenter* self);

/// Starts a loop. The steps follow in this order.
TacetSource tacet_loop_begin(TacetAugmenter* self, TacetDraw* draw, float chance_of_new_speed);

/// Fades the source's ends, so that the joint makes no click, and takes its spectrum.
void tacet_loop_transform(TacetAugmenter* self, size_t fade);

/// Finds where a recording was cut off by its sample rate or its codec.
float tacet_loop_top_hz(const TacetAugmenter* self);

/// Keeps a recording's colour and drops its events, by drawing new noise under its spectrum.
void tacet_loop_make_steady(TacetAugmenter* self, TacetDraw* draw);

void tacet_loop_change_tone(TacetAugmenter* self, TacetDraw* draw, TacetTone tone);

/// Plays it in a measured or a made-up room, whose echo is changed by `driest_db` to 10 dB.
void tacet_loop_add_room(TacetAugmenter* self, TacetDraw* draw, float driest_db, bool keeps_late);

/// `late_echo` is NULL unless the room was told to keep it.
void tacet_loop_finish(TacetAugmenter* self, TacetLoop* loop, TacetLoop* late_echo);

/// The sum of squares of whole eights of values.
float tacet_sum_of_squares(const float* values, size_t count);

#endif
