// One step of training: fresh mixtures and their gradients.
#include "train/trainer_state.h"

#include <math.h>

/// The share of a run from random weights before pruning starts.
static const float pruning_start = 0.1F;

void tacet_trainer_make_loops(const TacetTrainer* self, size_t thread, TacetStream stream,
                              uint64_t index, TacetLoopSet* set) {
    TacetAugmenter* augmenter = self->workers[thread].augmenter;
    TacetDraw draw = tacet_trainer_draw(self, stream, index);
    tacet_augmenter_wanted(augmenter, &draw, &set->wanted);
    tacet_augmenter_noise(augmenter, &draw, &set->noise);
    // A single network has no room to learn to remove music, and a chain meets it seldom.
    set->has_music = tacet_draw_has(&draw, TACET_SOUND_MUSIC) &&
                     (draw.purpose == TACET_DETECTS_MUSIC ||
                      (draw.purpose == TACET_KEEPS_SPEECH && draw.is_chain && index % 8 == 0));
    if (set->has_music) {
        tacet_augmenter_music(augmenter, &draw, &set->music);
    }
}

void tacet_trainer_mix(const TacetTrainer* self, size_t thread, TacetDraw* draw,
                       const TacetLoopSet* sets, size_t slots, uint64_t first, size_t count) {
    const TacetLoopSet* drawn[3];
    for (size_t i = 0; i < 3; ++i) {
        drawn[i] = &sets[(first + tacet_random_below(&draw->random, count)) % slots];
    }
    TacetIngredients loops = {&drawn[0]->wanted, {&drawn[1]->noise, &drawn[2]->noise}};
    const size_t start = tacet_random_below(&draw->random, count);
    const bool wants_call = tacet_draw_chance(draw, 0.35F);
    for (size_t i = 0; i < count; ++i) {
        const TacetLoopSet* set = &sets[(first + (start + i) % count) % slots];
        const bool has_events =
            loops.events && (wants_call ? loops.events->is_call : loops.events->has_gaps);
        loops.events = has_events ? loops.events : &set->noise;
        loops.music = loops.music || !set->has_music ? loops.music : &set->music;
    }
    // A model of steady noise runs beside any other, on its transform.
    const TacetTransform transform =
        self->shape.purpose != TACET_KEEPS_CHANGES
            ? self->shape.transform
            : (TacetTransform)tacet_random_below(&draw->random, TACET_TRANSFORMS);
    const TacetWorker* worker = &self->workers[thread];
    tacet_mix_varied(worker->example, draw, loops,
                     tacet_forward_backward_profiler(worker->pass, transform));
}

static uint64_t first_loop(const TacetTrainer* self) {
    return self->steps_done * TACET_FRESH_LOOPS;
}

static void fill_pool(void* trainer, size_t job, size_t thread) {
    TacetTrainer* self = trainer;
    const uint64_t loop = first_loop(self) + job;
    tacet_trainer_make_loops(self, thread, TACET_FOR_LOOPS, loop,
                             &self->pool[loop % TACET_POOL_SLOTS]);
}

/// Cleaner mixtures lean towards fewer connections, as under the controller, but only a little:
/// else the network learns the SNR from its budget.
static unsigned draw_share(TacetDraw* draw, float snr_db) {
    const bool is_clean = snr_db > 18;
    const float whole = (draw->is_chain ? 0.42F : 0.55F) - (is_clean ? 0.1F : 0);
    if (tacet_draw_chance(draw, whole)) {
        return TACET_FULL_LEVEL;
    }
    const float along = powf(tacet_draw_between(draw, 0, 0.999F), is_clean ? 1.8F : 0.8F);
    return TACET_LEAST_SHARE + (unsigned)(along * (TACET_FULL_LEVEL - TACET_LEAST_SHARE));
}

/// One set of weights must serve every budget, and every change of budget.
static TacetBudgets draw_budgets(const TacetTrainer* self, TacetDraw* draw, float snr_db) {
    const bool is_early = !self->continues && tacet_trainer_share_done(self) < pruning_start;
    TacetBudgets budgets = tacet_fixed_budgets(self->shape.networks * TACET_FULL_LEVEL);
    if (is_early || draw->purpose == TACET_DETECTS_MUSIC) {
        return budgets;
    }
    for (size_t span = 0; span < TACET_BUDGET_SPANS; ++span) {
        budgets.at[span] = span == 0 || tacet_draw_chance(draw, 0.1F)
                               ? self->shape.networks * draw_share(draw, snr_db)
                               : budgets.at[span - 1];
    }
    return budgets;
}

/// Gives each example the same say, so that a rare hard one cannot set every sign in its batch.
static void normalise_gradient(float* gradient, size_t count) {
    enum { CHAINS = 8 };
    float squares[CHAINS] = {0};
    for (size_t i = 0; i < count; i += CHAINS) {
        for (size_t chain = 0; chain < CHAINS; ++chain) {
            squares[chain] += gradient[i + chain] * gradient[i + chain];
        }
    }
    float total = 1e-12F;
    for (size_t chain = 0; chain < CHAINS; ++chain) {
        total += squares[chain];
    }
    const float scale = 1 / sqrtf(total);
    for (size_t i = 0; i < count; ++i) {
        gradient[i] *= scale;
    }
}

static void do_step_job(void* trainer, size_t job, size_t thread) {
    TacetTrainer* self = trainer;
    if (job >= TACET_BATCH) {
        fill_pool(self, TACET_POOL + job - TACET_BATCH, thread);
        return;
    }
    const TacetWorker* worker = &self->workers[thread];
    TacetLayerValues* gradient = &self->gradients[job * self->layers];
    TacetDraw draw =
        tacet_trainer_draw(self, TACET_FOR_MIXTURES, self->steps_done * TACET_BATCH + job);
    tacet_trainer_mix(self, thread, &draw, self->pool, TACET_POOL_SLOTS, first_loop(self),
                      TACET_POOL);
    const TacetBudgets budgets = draw_budgets(self, &draw, worker->example->snr_db);
    tacet_forward_backward_run(worker->pass, &self->current, budgets, worker->example, gradient);
    // A probability is true only if the examples that surprise it count for more.
    if (self->shape.purpose != TACET_DETECTS_MUSIC) {
        normalise_gradient((float*)gradient, self->layers * TACET_LAYER_VALUES);
    }
}

static void round_layer(void* trainer, size_t layer, size_t thread) {
    TacetTrainer* self = trainer;
    (void)thread;
    tacet_training_model_set(&self->current, layer, &self->progress[layer].weights);
}

void tacet_trainer_step(TacetTrainer* self) {
    if (self->steps_done >= self->steps) {
        return;
    }
    if (!self->pool_is_filled) {
        tacet_parallel_for(self->threads, TACET_POOL, fill_pool, self);
        self->pool_is_filled = true;
    }
    tacet_parallel_for(self->threads, self->layers, round_layer, self);
    tacet_parallel_for(self->threads, TACET_BATCH + TACET_FRESH_LOOPS, do_step_job, self);
    tacet_trainer_update(self);
    ++self->steps_done;
}

uint64_t tacet_trainer_steps_done(const TacetTrainer* self) {
    return self->steps_done;
}
