/// Runs the network over one example, and back again for the gradient. One thread uses one lesson.
#ifndef TACET_TRAIN_LESSON_H
#define TACET_TRAIN_LESSON_H

#include "net/model.h"
#include "train/gradient.h"
#include "train/mixer.h"

/// A number for each weight and bias of a chain.
typedef struct {
    TacetLayerValues layers[TACET_MAX_STAGES][TACET_LAYERS];
} TacetChainValues;

/// A model, and its layers as the kernel runs them.
typedef struct {
    TacetLayer layers[TACET_MAX_STAGES][TACET_LAYERS];
    TacetModel model;
} TacetPupil;

/// Makes the pupil's weights these values, rounded to the grid. Its `model.stages` must be set.
void tacet_pupil_set(TacetPupil* self, const TacetChainValues* values);

typedef struct TacetLesson TacetLesson;

/// `cpu` is resolved. Returns NULL when out of memory.
TacetLesson* tacet_lesson_new(unsigned stages, TacetCpu cpu);

/// NULL is allowed.
void tacet_lesson_free(TacetLesson* self);

TacetProfiler tacet_lesson_profiler(TacetLesson* self);

/// Returns the loss, and writes its gradient unless that is NULL.
double tacet_lesson_learn(TacetLesson* self, const TacetPupil* pupil, unsigned budget,
                          const TacetExample* example, TacetChainValues* gradient);

/// Returns the mean squared error over the clean power, in decibels.
double tacet_lesson_error_db(TacetLesson* self, const TacetPupil* pupil, unsigned budget,
                             const TacetExample* example);

#endif
