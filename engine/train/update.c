// Turns a batch's gradients into new weights.
#include "train/trainer_state.h"

#include <math.h>

/// The bounds on the step rise over the first 50 steps, and then fall evenly to nothing.
static TacetRpropRule rule_now(const TacetTrainer* self) {
    const float rise = (float)(self->progress.steps_done + 1) / 50;
    const float least = 0.0025F * fminf(rise, 1 - tacet_trainer_share_done(self));
    return (TacetRpropRule){.grow = 1.2F,
                            .shrink = 0.7F,
                            .least_step = least,
                            .most_step = 4 * least,
                            .trend_memory = 0.8F};
}

/// Draws the later-ranked connections towards zero. They become small corrections, so the ranking
/// settles and the first half of the connections does nearly all the work.
static void shrink_by_rank(TacetLayerValues* layer, const TacetRanking* ranking, float strength) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        size_t rank = 0;
        for (size_t level = 1; level <= TACET_FULL_LEVEL; ++level) {
            const float lateness = (float)level / TACET_FULL_LEVEL;
            const float pull = lateness > 0.5F ? 1 : 0.5F * lateness * lateness * lateness;
            for (; rank < ranking->kept[level].bundles[group]; ++rank) {
                layer->weights[neuron][ranking->inputs[group][rank]] *= 1 - strength * pull;
            }
        }
    }
}

/// Summed in a fixed order, so that the threads' timing does not change the rounding.
static TacetValues* sum_gradients(TacetTrainer* self) {
    const size_t count = tacet_trainer_value_count(self);
    for (size_t example = 1; example < TACET_BATCH; ++example) {
        for (size_t i = 0; i < count; ++i) {
            self->gradients[0].list[i] += self->gradients[example].list[i];
        }
    }
    return &self->gradients[0];
}

static void apply(TacetProgress* progress, const TacetValues* move, size_t count, float decay) {
    const float limit = TACET_GRID_LIMIT * TACET_GRID_STEP;
    const float pace = 1 / (1 + 0.01F * (float)progress->steps_done);
    for (size_t i = 0; i < count; ++i) {
        const float weight = (1 - decay) * progress->weights.list[i] + move->list[i];
        progress->weights.list[i] = weight > limit ? limit : weight < -limit ? -limit : weight;
        progress->average.list[i] += pace * (progress->weights.list[i] - progress->average.list[i]);
    }
}

void tacet_trainer_update(TacetTrainer* self) {
    TacetProgress* progress = &self->progress;
    const size_t layers = (size_t)self->recipe.networks * TACET_LAYERS;
    const TacetRpropRule rule = rule_now(self);
    TacetValues* gradient = sum_gradients(self);
    TacetValues* move = &self->gradients[1];
    *move = (TacetValues){0};
    for (size_t i = 0; i < layers; ++i) {
        tacet_axes_follow(&progress->axes[i], &gradient->layers[i]);
    }
    tacet_rprop_update(&rule, gradient->list, tacet_trainer_value_count(self), progress->rprop,
                       move->list);
    // A chain saves by skipping networks, so it has less need to favour half of each.
    const float shrinking =
        (self->recipe.networks > 1 ? 0.25F : 5) * fminf(1, 3 * tacet_trainer_share_done(self));
    for (size_t i = 0; i < layers; ++i) {
        tacet_axes_turn_back(&progress->axes[i], &move->layers[i]);
        shrink_by_rank(&progress->weights.layers[i],
                       &self->pupil.model.rankings[i / TACET_LAYERS][i % TACET_LAYERS],
                       shrinking * rule.least_step);
    }
    apply(progress, move, tacet_trainer_value_count(self), 0.05F * rule.least_step);
}
