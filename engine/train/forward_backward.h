/// Runs one example through the engine's own signal path, and the loss back through it.
#ifndef TACET_TRAIN_FORWARD_BACKWARD_H
#define TACET_TRAIN_FORWARD_BACKWARD_H

#include "net/model.h"
#include "train/gradient.h"
#include "train/mixer.h"

/// Weights rounded to the stored grid, ready to run.
typedef struct {
    TacetLayer layers[TACET_MAX_NETWORKS][TACET_LAYERS];
    TacetModel* model;
} TacetTrainingModel;

/// Rounds one layer's values into the model. `index` counts layers through the whole chain.
void tacet_training_model_set(TacetTrainingModel* self, size_t index,
                              const TacetLayerValues* values);

enum { TACET_BUDGET_HOPS = 48, TACET_BUDGET_SPANS = TACET_EXAMPLE_HOPS / TACET_BUDGET_HOPS };

/// The budget in each span of an example.
typedef struct {
    unsigned at[TACET_BUDGET_SPANS];
} TacetBudgets;

TacetBudgets tacet_fixed_budgets(unsigned budget);

/// One thread's tapes and room to work in.
typedef struct TacetForwardBackward TacetForwardBackward;

/// `cpu` is resolved. Returns NULL when out of memory.
TacetForwardBackward* tacet_forward_backward_new(TacetShape shape, TacetCpu cpu);

/// NULL is allowed.
void tacet_forward_backward_free(TacetForwardBackward* self);

TacetProfiler tacet_forward_backward_profiler(TacetForwardBackward* self, TacetTransform transform);

/// Returns the loss and, unless it is NULL, writes `gradient`: one element for each layer.
double tacet_forward_backward_run(TacetForwardBackward* self, const TacetTrainingModel* model,
                                  TacetBudgets budgets, const TacetExample* example,
                                  TacetLayerValues* gradient);

/// Returns the cleaned example, which is valid until the next call.
const float* tacet_forward_backward_clean(TacetForwardBackward* self,
                                          const TacetTrainingModel* model, unsigned budget,
                                          const TacetExample* example);

#endif
