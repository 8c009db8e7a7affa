// Measures the averaged weights on held-out audio.
#include "train/trainer_state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_MIXTURES = 12 };

typedef struct {
    TacetTrainer* trainer;
    double losses[TACET_VALIDATION_LOOPS];
} Validation;

static void use_average(TacetTrainer* self) {
    for (size_t layer = 0; layer < self->layers; ++layer) {
        tacet_training_model_set(&self->current, layer, &self->progress[layer].average);
    }
}

static void validate_mixture(void* context, size_t job, size_t thread) {
    Validation* validation = context;
    const TacetTrainer* self = validation->trainer;
    const TacetWorker* worker = &self->workers[thread];
    TacetDraw draw = tacet_trainer_draw(self, TACET_FOR_VALIDATION, job);
    tacet_trainer_mix(self, thread, &draw, self->validation, self->validation_count, 0,
                      self->validation_count);
    validation->losses[job] = tacet_forward_backward_run(
        worker->pass, &self->current,
        tacet_fixed_budgets(tacet_model_full_budget(self->current.model)), worker->example, NULL);
}

double tacet_trainer_validate(TacetTrainer* self) {
    Validation validation = {self};
    use_average(self);
    tacet_parallel_for(self->threads, self->validation_count, validate_mixture, &validation);
    double mean = 0;
    for (size_t mixture = 0; mixture < self->validation_count; ++mixture) {
        mean += validation.losses[mixture] / (double)self->validation_count;
    }
    return mean;
}

/// The mean squared difference, in decibels; the wanted sound has unit power.
static double difference_db(const float* one, const float* other) {
    double squares = 1e-9;
    for (size_t i = 0; i < TACET_EXAMPLE_CLEANED; ++i) {
        squares += (double)((one[i] - other[i]) * (one[i] - other[i]));
    }
    return 10 * log10(squares / TACET_EXAMPLE_CLEANED);
}

// The error that pruning adds is taken as its distance from the whole network's output. A
// difference of two errors has the same mean, and far more noise.
static void measure_table_row(void* trainer, size_t row, size_t thread) {
    TacetTrainer* self = trainer;
    const TacetWorker* worker = &self->workers[thread];
    TacetExample* example = worker->example;
    const size_t worth_measuring = 1 + self->validation_count / 4;
    const size_t count = worth_measuring < TABLE_MIXTURES ? worth_measuring : TABLE_MIXTURES;
    double errors_db[TACET_FULL_LEVEL + 1] = {0};
    for (size_t mixture = 0; mixture < count; ++mixture) {
        const TacetLoopSet* set = &self->validation[mixture];
        tacet_mix_plain(example, (TacetIngredients){&set->wanted, {&set->noise}},
                        TACET_TABLE_FIRST_DB + TACET_TABLE_STEP_DB * (float)row,
                        tacet_forward_backward_profiler(worker->pass, self->shape.transform));
        for (unsigned share = TACET_FULL_LEVEL; share >= TACET_LEAST_SHARE; --share) {
            const float* output = tacet_forward_backward_clean(
                worker->pass, &self->current, share * self->shape.networks, example);
            errors_db[share] += difference_db(output, example->clean) / (double)count;
            if (share == TACET_FULL_LEVEL) {
                memcpy(example->clean, output, sizeof example->clean);
            }
        }
    }
    for (unsigned share = 1; share <= TACET_FULL_LEVEL; ++share) {
        const double error_db = errors_db[share < TACET_LEAST_SHARE ? TACET_LEAST_SHARE : share];
        self->current.model->table[row][share - 1] =
            (int16_t)lrint(100 * fmin(fmax(error_db, -300), 300));
    }
}

const TacetModel* tacet_trainer_finish(TacetTrainer* self) {
    use_average(self);
    if (self->shape.purpose != TACET_DETECTS_MUSIC) {
        tacet_parallel_for(self->threads, TACET_TABLE_ROWS, measure_table_row, self);
    }
    tacet_model_derive(self->current.model);
    return self->current.model;
}
