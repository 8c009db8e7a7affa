// One step of training: fresh mixtures, their gradients, and an RPROP update.
#include "train/trainer_state.h"
#include "train/tune.h"

#include <math.h>

#define BATCH ((size_t)TUNE(NBATCH, 8))

static void fill_pool_slot(TacetTrainer* self, uint64_t loop, size_t member) {
    tacet_trainer_make_loops(self, member, TACET_FOR_LOOPS, loop,
                             &self->pool[loop % TACET_POOL_SLOTS]);
}

static uint64_t first_loop(const TacetTrainer* self) {
    return self->progress.steps_done * TACET_FRESH_LOOPS;
}

static void fill_pool(void* trainer, size_t job, size_t member) {
    fill_pool_slot(trainer, first_loop(trainer) + job, member);
}

static const TacetLoopPair* draw_pair(const TacetTrainer* self, TacetDraw* draw) {
    return &self->pool[(first_loop(self) + tacet_random_below(&draw->random, TACET_POOL)) %
                       TACET_POOL_SLOTS];
}

static float share_done(const TacetTrainer* self) {
    return (float)self->progress.steps_done / (float)self->recipe.steps;
}

/// Some examples run pruned, so that one set of weights serves every budget.
static unsigned draw_budget(const TacetTrainer* self, TacetDraw* draw) {
    const unsigned full = tacet_model_full_budget(&self->pupil.model);
    if (share_done(self) < TUNE(PRUNE_FROM, 0.15) || !tacet_draw_chance(draw, TUNE(PRUNED, 0))) {
        return full;
    }
    static const unsigned sixteenths[] = {3, 4, 4, 5, 6, 7, 8, 8, 8, 8, 8, 8, 8, 10, 12, 14};
    return full *
           sixteenths[tacet_random_below(&draw->random, sizeof sixteenths / sizeof *sixteenths)] /
           16;
}

static size_t value_count(const TacetTrainer* self) {
    return (size_t)self->recipe.networks * TACET_CHAIN_VALUES / TACET_MAX_STAGES;
}

/// Evens out the examples' say, so that a rare hard one cannot set every sign in its batch.
static void temper(float* gradient, size_t count) {
    double squares = 1e-12;
    for (size_t i = 0; i < count; ++i) {
        squares += (double)(gradient[i] * gradient[i]);
    }
    const float scale = (float)pow(squares, -0.5 * (double)TUNE(TEMPER, 1));
    for (size_t i = 0; i < count; ++i) {
        gradient[i] *= scale;
    }
}

static void do_step_job(void* trainer, size_t job, size_t member) {
    TacetTrainer* self = trainer;
    if (job >= BATCH) {
        fill_pool_slot(self, first_loop(self) + TACET_POOL + job - BATCH, member);
        return;
    }
    const TacetWorker* worker = &self->workers[member];
    TacetDraw draw =
        tacet_trainer_draw(self, TACET_FOR_MIXTURES, self->progress.steps_done * BATCH + job);
    TacetIngredients loops = {&draw_pair(self, &draw)->wanted};
    loops.noises[0] = &draw_pair(self, &draw)->noise;
    loops.noises[1] = &draw_pair(self, &draw)->noise;
    tacet_mix_varied(worker->example, &draw, loops, tacet_lesson_profiler(worker->lesson));
    tacet_lesson_learn(worker->lesson, &self->pupil, draw_budget(self, &draw), worker->example,
                       &self->gradients[job].chain);
    temper(self->gradients[job].list, value_count(self));
}

/// The bounds on the step rise over the first hundred steps, and then fall evenly to nothing.
static TacetRpropRule rule_now(const TacetTrainer* self) {
    const float scale = fminf((float)(self->progress.steps_done + 1) / 50, 1 - share_done(self));
    const float least = TUNE(LEASTSTEP, 0.003) * scale;
    return (TacetRpropRule){TUNE(GROW, 1.2), TUNE(SHRINK, 0.7), least, TUNE(MOST, 4) * least,
                            TUNE(TREND, 0.8)};
}

static void update_weights(TacetTrainer* self) {
    TacetProgress* progress = &self->progress;
    const size_t count = value_count(self);
    // Summed in a fixed order, so the threads' timing does not change the rounding.
    float* gradient = self->gradients[0].list;
    for (size_t example = 1; example < BATCH; ++example) {
        for (size_t i = 0; i < count; ++i) {
            gradient[i] += self->gradients[example].list[i];
        }
    }
    const TacetRpropRule rule = rule_now(self);
    TacetValues* move = &self->gradients[1];
    *move = (TacetValues){0};
    const size_t layers = TUNE(AXES, 1) > 0 ? (size_t)self->recipe.networks * TACET_LAYERS : 0;
    for (size_t i = 0; i < layers; ++i) {
        tacet_axes_follow(&progress->axes[i], &self->gradients[0].layers[i]);
    }
    tacet_rprop_update(&rule, gradient, count, progress->rprop, move->list);
    for (size_t i = 0; i < layers; ++i) {
        tacet_axes_turn_back(&progress->axes[i], &move->layers[i]);
    }

    const float limit = TACET_GRID_LIMIT * TACET_GRID_STEP;
    const float decay = 1 - TUNE(DECAY, 0.03) * rule.least_step;
    const float pace = 1 / (1 + 0.02F * (float)progress->steps_done);
    for (size_t i = 0; i < count; ++i) {
        const float weight = decay * progress->weights.list[i] + move->list[i];
        progress->weights.list[i] = weight > limit ? limit : weight < -limit ? -limit : weight;
        progress->average.list[i] += pace * (progress->weights.list[i] - progress->average.list[i]);
    }
}

void tacet_trainer_step(TacetTrainer* self) {
    if (self->progress.steps_done >= self->recipe.steps) {
        return;
    }
    if (!self->pool_is_filled) {
        tacet_crew_run(self->threads, TACET_POOL, fill_pool, self);
        self->pool_is_filled = true;
    }
    tacet_pupil_set(&self->pupil, &self->progress.weights.chain);
    tacet_crew_run(self->threads, BATCH + TACET_FRESH_LOOPS, do_step_job, self);
    update_weights(self);
    ++self->progress.steps_done;
}

uint64_t tacet_trainer_steps_done(const TacetTrainer* self) {
    return self->progress.steps_done;
}
