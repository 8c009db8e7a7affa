// Measures the averaged weights on held-out audio.
#include "train/trainer_state.h"

#include <math.h>
#include <stdlib.h>

enum { MIXTURES = 3 * TACET_VALIDATION_LOOPS };

typedef struct {
    TacetTrainer* trainer;
    double losses[MIXTURES];
} Validation;

static TacetIngredients ingredients(const TacetTrainer* self, size_t mixture) {
    const size_t noise = mixture + mixture / TACET_VALIDATION_LOOPS;
    return (TacetIngredients){&self->validation[mixture % TACET_VALIDATION_LOOPS].wanted,
                              {&self->validation[noise % TACET_VALIDATION_LOOPS].noise,
                               &self->validation[(noise + 7) % TACET_VALIDATION_LOOPS].noise}};
}

static void validate_mixture(void* context, size_t job, size_t member) {
    Validation* validation = context;
    const TacetTrainer* self = validation->trainer;
    const TacetWorker* worker = &self->workers[member];
    TacetDraw draw = tacet_trainer_draw(self, TACET_FOR_VALIDATION, job);
    tacet_mix_varied(worker->example, &draw, ingredients(self, job),
                     tacet_lesson_profiler(worker->lesson));
    validation->losses[job] =
        tacet_lesson_learn(worker->lesson, &self->pupil,
                           tacet_model_full_budget(&self->pupil.model), worker->example, NULL);
}

/// A short run is a trial, and should not wait for a long measurement.
static size_t mixtures_worth_measuring(const TacetTrainer* self, size_t most) {
    const uint64_t count = 1 + self->recipe.steps / 16;
    return count < most ? (size_t)count : most;
}

double tacet_trainer_validate(TacetTrainer* self) {
    const size_t count = mixtures_worth_measuring(self, MIXTURES);
    Validation validation = {self};
    tacet_pupil_set(&self->pupil, &self->progress.average.chain);
    tacet_crew_run(self->threads, count, validate_mixture, &validation);
    double mean = 0;
    for (size_t mixture = 0; mixture < count; ++mixture) {
        mean += validation.losses[mixture] / (double)count;
    }
    return mean;
}

static int rising(const void* left, const void* right) {
    const double a = *(const double*)left;
    const double b = *(const double*)right;
    return (a > b) - (a < b);
}

/// The mean, with no value further than 1 dB from the median: one freak mixture must not decide it.
static double steady_mean(double* values_db, size_t count) {
    qsort(values_db, count, sizeof *values_db, rising);
    const double median = values_db[count / 2];
    double sum = 0;
    for (size_t i = 0; i < count; ++i) {
        sum += fmin(fmax(values_db[i], median - 1), median + 1);
    }
    return sum / (double)count;
}

static void measure_table_row(void* trainer, size_t row, size_t member) {
    TacetTrainer* self = trainer;
    const TacetWorker* worker = &self->workers[member];
    const unsigned full = tacet_model_full_budget(&self->pupil.model);
    const size_t count = mixtures_worth_measuring(self, TACET_VALIDATION_LOOPS);
    double whole_db = 0;
    double extra_db[TACET_MAX_BUDGET][TACET_VALIDATION_LOOPS] = {0};
    for (size_t mixture = 0; mixture < count; ++mixture) {
        tacet_mix_plain(worker->example, ingredients(self, mixture),
                        TACET_TABLE_FIRST_DB + TACET_TABLE_STEP_DB * (float)row);
        const double whole =
            tacet_lesson_error_db(worker->lesson, &self->pupil, full, worker->example);
        whole_db += whole / (double)count;
        for (unsigned budget = 1; budget < full; ++budget) {
            extra_db[budget - 1][mixture] =
                tacet_lesson_error_db(worker->lesson, &self->pupil, budget, worker->example) -
                whole;
        }
    }
    for (unsigned budget = 0; budget < full; ++budget) {
        const double error_db = whole_db + steady_mean(extra_db[budget], count);
        self->pupil.model.errors[row][budget] =
            (int16_t)lrint(100 * fmin(fmax(error_db, -300), 300));
    }
}

const TacetModel* tacet_trainer_finish(TacetTrainer* self) {
    tacet_pupil_set(&self->pupil, &self->progress.average.chain);
    tacet_crew_run(self->threads, TACET_TABLE_ROWS, measure_table_row, self);
    return &self->pupil.model;
}
