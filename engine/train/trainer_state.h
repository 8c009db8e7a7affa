/// What a trainer holds.
#ifndef TACET_TRAIN_TRAINER_STATE_H
#define TACET_TRAIN_TRAINER_STATE_H

#include "train/axes.h"
#include "train/crew.h"
#include "train/lesson.h"
#include "train/rprop.h"

enum {
    TACET_BATCH = 8,
    /// Making a loop costs as much as learning from it, so each serves several mixtures. Loop n of
    /// a run is always the same, and step s draws on the TACET_POOL from s x TACET_FRESH_LOOPS on.
    TACET_POOL = 96,
    TACET_FRESH_LOOPS = 2,
    TACET_POOL_SLOTS = TACET_POOL + TACET_FRESH_LOOPS,
    TACET_VALIDATION_LOOPS = 48,
    TACET_CHAIN_VALUES = sizeof(TacetChainValues) / sizeof(float),
};

typedef struct {
    TacetLoop wanted;
    TacetLoop noise;
} TacetLoopPair;

/// One thread's tools.
typedef struct {
    TacetStudio* studio;
    TacetLesson* lesson;
    TacetExample* example;
} TacetWorker;

/// A chain's values, which are also a list of layers and a list of numbers.
typedef union {
    TacetChainValues chain;
    TacetLayerValues layers[TACET_MAX_STAGES * TACET_LAYERS];
    float list[TACET_CHAIN_VALUES];
} TacetValues;

/// All that a checkpoint holds.
typedef struct {
    uint64_t steps_done;
    TacetValues weights;
    TacetValues average; ///< Of the recent weights; this becomes the model.
    TacetRpropState rprop[TACET_CHAIN_VALUES];
    TacetAxes axes[TACET_MAX_STAGES * TACET_LAYERS];
} TacetProgress;

struct TacetTrainer {
    TacetPupil pupil;
    TacetLoopPair pool[TACET_POOL_SLOTS];
    TacetLoopPair validation[TACET_VALIDATION_LOOPS];
    TacetProgress progress;
    TacetValues gradients[TACET_BATCH];
    TacetWorker workers[TACET_MAX_CREW];
    size_t threads;
    const TacetCorpus* corpus;
    TacetRecipe recipe;
    uint64_t fingerprint; ///< Of the recipe, the starting weights and the corpus.
    bool pool_is_filled;
};

/// The uses of random numbers, each with sequences of its own.
typedef enum {
    TACET_FOR_WEIGHTS,
    TACET_FOR_LOOPS,
    TACET_FOR_MIXTURES,
    TACET_FOR_VALIDATION_LOOPS,
    TACET_FOR_VALIDATION
} TacetPurpose;

static inline TacetDraw tacet_trainer_draw(const TacetTrainer* self, TacetPurpose purpose,
                                           uint64_t index) {
    // Validation is the same under every seed, so that runs can be compared.
    const bool held_out = purpose >= TACET_FOR_VALIDATION_LOOPS;
    const TacetRandom random =
        tacet_random_stream(held_out ? 0 : self->recipe.seed, index << 3U | purpose);
    return (TacetDraw){self->corpus, random, held_out, self->recipe.steady_only};
}

static inline float tacet_trainer_share_done(const TacetTrainer* self) {
    return (float)self->progress.steps_done / (float)self->recipe.steps;
}

static inline size_t tacet_trainer_value_count(const TacetTrainer* self) {
    return (size_t)self->recipe.networks * TACET_CHAIN_VALUES / TACET_MAX_STAGES;
}

/// Moves the weights by the batch's gradients, which it uses up.
void tacet_trainer_update(TacetTrainer* self);

void tacet_trainer_make_loops(const TacetTrainer* self, size_t member, TacetPurpose purpose,
                              uint64_t index, TacetLoopPair* pair);

#endif
