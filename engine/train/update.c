// Turns a batch's gradients into new weights.
#include "train/trainer_state.h"

#include <math.h>

static const float usual_step = 0.0022F;
static const float weight_decay = 0.14F; ///< For each unit of the least step.
/// Trained weights that are shaken as hard as new ones take this many steps to settle again.
static const float settling_steps = 12000;
/// However long it is, a run from trained weights only refines them.
static const float most_care = 0.5F;

/// The bounds on the step rise over the first 50 steps, and then fall evenly to nothing.
static TacetRpropRule rule_now(const TacetTrainer* self) {
    const float rise = (float)(self->steps_done + 1) / 50;
    const float care =
        self->continues ? fminf(most_care, sqrtf((float)self->steps / settling_steps)) : 1;
    const float least = usual_step * care * fminf(rise, 1 - tacet_trainer_share_done(self));
    return (TacetRpropRule){.grow = 1.2F,
                            .shrink = 0.7F,
                            .least_step = least,
                            .most_step = 4 * least,
                            .momentum = 0.8F};
}

/// Draws the later-ranked connections towards zero. They become small corrections, so the ranking
/// settles and the first half of the connections does most of the work.
static void shrink_by_rank(TacetLayerValues* layer, const TacetRanking* ranking, float strength) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        size_t rank = 0;
        for (size_t level = 1; level <= TACET_FULL_LEVEL; ++level) {
            const float lateness = (float)level / TACET_FULL_LEVEL;
            const float pull = lateness > 0.5F ? 1 : 0.5F * lateness * lateness * lateness;
            for (; rank < ranking->kept[level][group]; ++rank) {
                layer->weights[neuron][ranking->inputs[group][rank]] *= 1 - strength * pull;
            }
        }
    }
}

/// Summed in a fixed order, so that the threads' timing does not change the rounding.
static TacetLayerValues* sum_gradients(TacetTrainer* self, size_t layer) {
    float* sum = (float*)&self->gradients[layer];
    for (size_t example = 1; example < TACET_BATCH; ++example) {
        const float* gradient = (const float*)&self->gradients[example * self->layers + layer];
        for (size_t i = 0; i < TACET_LAYER_VALUES; ++i) {
            sum[i] += gradient[i];
        }
    }
    return &self->gradients[layer];
}

static void apply(TacetLayerProgress* progress, const TacetLayerValues* move, float decay,
                  float averaging) {
    const float limit = TACET_GRID_LIMIT * TACET_GRID_STEP;
    float* weights = (float*)&progress->weights;
    float* average = (float*)&progress->average;
    for (size_t i = 0; i < TACET_LAYER_VALUES; ++i) {
        const float kept =
            i < (size_t)TACET_NEURONS * TACET_NEURONS ? 1 - decay : 1; // Biases do not decay.
        const float weight = kept * weights[i] + ((const float*)move)[i];
        weights[i] = weight > limit ? limit : weight < -limit ? -limit : weight;
        average[i] += averaging * (weights[i] - average[i]);
    }
}

/// A chain saves by skipping networks, and a detector is never pruned.
static float shrinking(const TacetTrainer* self) {
    const float strength = self->shape.purpose == TACET_DETECTS_MUSIC ? 0
                           : self->shape.networks > 1                 ? 0.1F
                                                                      : 2.5F;
    return strength * (self->continues ? 1 : fminf(1, 3 * tacet_trainer_share_done(self)));
}

static void update_layer(void* trainer, size_t layer, size_t thread) {
    TacetTrainer* self = trainer;
    (void)thread;
    const TacetAxesKernel* axes = TACET_CHOOSE(tacet_axes, self->cpu);
    const TacetRpropRule rule = rule_now(self);
    TacetLayerProgress* progress = &self->progress[layer];
    TacetLayerValues* gradient = sum_gradients(self, layer);
    TacetLayerValues move = {0};
    axes->follow(&progress->axes, gradient);
    tacet_rprop_update(&rule, (const float*)gradient, TACET_LAYER_VALUES, progress->rprop,
                       (float*)&move);
    axes->rotate_back(&progress->axes, &move);
    shrink_by_rank(&progress->weights,
                   &self->current.layers[layer / TACET_LAYERS][layer % TACET_LAYERS].ranking,
                   shrinking(self) * rule.least_step);
    apply(progress, &move, weight_decay * rule.least_step,
          1 / (1 + 0.01F * (float)self->steps_done));
}

void tacet_trainer_update(TacetTrainer* self) {
    tacet_parallel_for(self->threads, self->layers, update_layer, self);
}
