/// What a trainer holds.
#ifndef TACET_TRAIN_TRAINER_STATE_H
#define TACET_TRAIN_TRAINER_STATE_H

#include "train/axes.h"
#include "train/forward_backward.h"
#include "train/parallel.h"
#include "train/rprop.h"

enum {
    TACET_BATCH = 8,
    /// Making a loop costs as much as learning from it, so each serves several mixtures. Loop n of
    /// a run is always the same, and step s draws on the TACET_POOL from s x TACET_FRESH_LOOPS on.
    TACET_POOL = 128,
    TACET_FRESH_LOOPS = 2,
    TACET_POOL_SLOTS = TACET_POOL + TACET_FRESH_LOOPS,
    TACET_VALIDATION_LOOPS = 48,
    TACET_LAYER_VALUES = sizeof(TacetLayerValues) / sizeof(float),
};

typedef struct {
    TacetWantedLoop wanted;
    TacetLoop noise;
    TacetLoop music;
    bool has_music;
} TacetLoopSet;

/// One thread's tools.
typedef struct {
    TacetAugmenter* augmenter;
    TacetForwardBackward* pass;
    TacetExample* example;
} TacetWorker;

/// All that a checkpoint holds of a layer.
typedef struct {
    TacetLayerValues weights;
    TacetLayerValues average; ///< Of the recent weights; this becomes the model.
    TacetRpropState rprop[TACET_LAYER_VALUES];
    TacetAxes axes;
} TacetLayerProgress;

struct TacetTrainer {
    TacetTrainingModel current;
    TacetLoopSet* pool;
    TacetLoopSet* validation;
    size_t validation_count;
    TacetLayerProgress* progress; ///< [layer]
    TacetLayerValues* gradients;  ///< [example][layer]
    size_t layers;
    uint64_t steps_done;
    TacetWorker workers[TACET_MAX_THREADS];
    size_t threads;
    const TacetCorpus* corpus;
    uint64_t seed;
    uint64_t steps;
    uint64_t fingerprint; ///< Of the recipe, the starting weights and the corpus.
    TacetShape shape;
    TacetCpu cpu;
    bool continues; ///< From trained weights.
    bool pool_is_filled;
};

/// The uses of random numbers, each with sequences of its own.
typedef enum {
    TACET_FOR_WEIGHTS,
    TACET_FOR_LOOPS,
    TACET_FOR_MIXTURES,
    TACET_FOR_VALIDATION_LOOPS,
    TACET_FOR_VALIDATION
} TacetStream;

static inline TacetDraw tacet_trainer_draw(const TacetTrainer* self, TacetStream stream,
                                           uint64_t index) {
    // Validation is the same under every seed, so that runs can be compared.
    const bool held_out = stream >= TACET_FOR_VALIDATION_LOOPS;
    const TacetRandom random = tacet_random_stream(held_out ? 0 : self->seed, index << 3U | stream);
    return (TacetDraw){self->corpus, random, held_out, self->shape.purpose,
                       self->shape.topology == TACET_RESIDUAL};
}

static inline float tacet_trainer_share_done(const TacetTrainer* self) {
    return (float)self->steps_done / (float)self->steps;
}

/// Moves the weights by the batch's gradients, which it uses up.
void tacet_trainer_update(TacetTrainer* self);

void tacet_trainer_make_loops(const TacetTrainer* self, size_t thread, TacetStream stream,
                              uint64_t index, TacetLoopSet* set);

/// Mixes the thread's example from `count` sets, which start at `first` in a ring of `slots`.
void tacet_trainer_mix(const TacetTrainer* self, size_t thread, TacetDraw* draw,
                       const TacetLoopSet* sets, size_t slots, uint64_t first, size_t count);

#endif
