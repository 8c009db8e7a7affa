// One step of training: fresh mixtures and their gradients.
#include "train/trainer_state.h"

#include <math.h>

/// The share of a run before pruning starts, and of the examples after that which run pruned.
static const float pruning_start = 0.1F;
static const float pruned_share = 0.4F;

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

/// Some examples run pruned, so that one set of weights serves every budget.
static unsigned draw_budget(const TacetTrainer* self, TacetDraw* draw) {
    const unsigned full = tacet_model_full_budget(&self->pupil.model);
    if (tacet_trainer_share_done(self) < pruning_start || !tacet_draw_chance(draw, pruned_share)) {
        return full;
    }
    // The default `economy` runs a single network at about half.
    if (self->recipe.networks == 1 && tacet_draw_chance(draw, 0.45F)) {
        return full / 2;
    }
    const unsigned least = 3 * full / 16;
    // The lower of two draws, since the fewer the connections, the more they have to learn.
    const size_t one = tacet_random_below(&draw->random, full - least);
    const size_t other = tacet_random_below(&draw->random, full - least);
    return least + (unsigned)(one < other ? one : other);
}

/// Gives each example the same say, so that a rare hard one cannot set every sign in its batch.
static void temper(float* gradient, size_t count) {
    double squares = 1e-12;
    for (size_t i = 0; i < count; ++i) {
        squares += (double)(gradient[i] * gradient[i]);
    }
    const float scale = (float)(1 / sqrt(squares));
    for (size_t i = 0; i < count; ++i) {
        gradient[i] *= scale;
    }
}

static void do_step_job(void* trainer, size_t job, size_t member) {
    TacetTrainer* self = trainer;
    if (job >= TACET_BATCH) {
        fill_pool_slot(self, first_loop(self) + TACET_POOL + job - TACET_BATCH, member);
        return;
    }
    const TacetWorker* worker = &self->workers[member];
    TacetDraw draw =
        tacet_trainer_draw(self, TACET_FOR_MIXTURES, self->progress.steps_done * TACET_BATCH + job);
    TacetIngredients loops = {&draw_pair(self, &draw)->wanted};
    loops.noises[0] = &draw_pair(self, &draw)->noise;
    loops.noises[1] = &draw_pair(self, &draw)->noise;
    tacet_mix_varied(worker->example, &draw, loops, tacet_lesson_profiler(worker->lesson));
    tacet_lesson_learn(worker->lesson, &self->pupil, draw_budget(self, &draw), worker->example,
                       &self->gradients[job].chain);
    temper(self->gradients[job].list, tacet_trainer_value_count(self));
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
    tacet_crew_run(self->threads, TACET_BATCH + TACET_FRESH_LOOPS, do_step_job, self);
    tacet_trainer_update(self);
    ++self->progress.steps_done;
}

uint64_t tacet_trainer_steps_done(const TacetTrainer* self) {
    return self->progress.steps_done;
}
