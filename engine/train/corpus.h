/// The recordings, and random stretches of them.
#ifndef TACET_TRAIN_CORPUS_H
#define TACET_TRAIN_CORPUS_H

#include "base/random.h"

#include <tacet/trainer.h>

typedef struct {
    int16_t* samples; ///< Scaled to the full range.
    size_t count;
    double cumulative_weight; ///< The sum of this recording's weight and those before it.
} TacetRecording;

typedef struct {
    TacetRecording* recordings;
    size_t count;
} TacetRecordings;

struct TacetCorpus {
    TacetRecordings kinds[TACET_SOUND_KINDS];
    uint64_t fingerprint;
};

/// A source of random audio.
typedef struct {
    const TacetCorpus* corpus;
    TacetRandom random;
    bool held_out; ///< Draw from the recordings that are kept for validation.
    TacetPurpose purpose;
    bool is_chain; ///< On a residual stream, which has room to learn echo and music.
} TacetDraw;

static inline bool tacet_draw_has(const TacetDraw* draw, TacetSoundKind kind) {
    return draw->corpus->kinds[kind].count > 0;
}

static inline float tacet_draw_between(TacetDraw* draw, float low, float high) {
    return tacet_random_between(&draw->random, low, high);
}

static inline bool tacet_draw_chance(TacetDraw* draw, float chance) {
    return tacet_random_chance(&draw->random, chance);
}

static inline size_t tacet_draw_samples(TacetDraw* draw, float least_seconds, float most_seconds) {
    return (size_t)(TACET_TRAINING_RATE * tacet_draw_between(draw, least_seconds, most_seconds));
}

/// Uniform in the logarithm.
float tacet_draw_ratio(TacetDraw* draw, float low, float high);

/// A number of samples, drawn evenly on a logarithmic scale.
static inline size_t tacet_draw_duration(TacetDraw* draw, float low_seconds, float high_seconds) {
    return (size_t)(TACET_TRAINING_RATE * tacet_draw_ratio(draw, low_seconds, high_seconds));
}

/// A gain, uniform in decibels.
float tacet_draw_gain(TacetDraw* draw, float low_db, float high_db);

const TacetRecording* tacet_draw_recording(TacetDraw* draw, TacetSoundKind kind);

/// Adds a random stretch of a random recording, which repeats if it is short.
void tacet_draw_stretch(TacetDraw* draw, TacetSoundKind kind, float gain, float* samples,
                        size_t count);

#endif
