#include "base/bytes.h"
#include "net/network.h"
#include "train/trainer_state.h"

#include <math.h>
#include <stdlib.h>

_Static_assert(TACET_MAX_NETWORKS == TACET_MAX_STAGES, "the public limit is the real one");

static void start_at_random(TacetLayerValues* layer, size_t stage, size_t index,
                            TacetRandom* random) {
    const bool is_output = index + 1 == TACET_LAYERS;
    // A later network starts by changing nothing.
    const float spread = !is_output ? 0.15F : stage == 0 ? 0.03F : 0;
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const bool is_pace = !is_output && neuron < TACET_MEMORIES;
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            layer->weights[neuron][input] =
                (is_pace ? 0.3F : 1) * spread * tacet_random_normal(random);
        }
        // Memories start spread from 10 ms to half a second, and the comb filter nearly off.
        const bool is_comb =
            is_output && stage == 0 && neuron >= TACET_OUT_COMB && neuron < TACET_OUT_ALL_ODDS;
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            layer->biases[tile][neuron] = is_pace   ? -2.2F * (float)neuron / TACET_MEMORIES
                                          : is_comb ? -0.7F
                                                    : 0;
        }
    }
}

static void start_from(TacetLayerValues* layer, const TacetStoredLayer* stored) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            layer->weights[neuron][input] = TACET_GRID_STEP * (float)stored->weights[neuron][input];
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            layer->biases[tile][neuron] = TACET_GRID_STEP * (float)stored->biases[tile][neuron];
        }
    }
}

static void start_weights(TacetTrainer* self, const TacetRecipe* recipe) {
    TacetRandom random = tacet_trainer_draw(self, TACET_FOR_WEIGHTS, 0).random;
    for (size_t stage = 0; stage < recipe->networks; ++stage) {
        for (size_t index = 0; index < TACET_LAYERS; ++index) {
            TacetLayerValues* layer = &self->progress.weights.chain.layers[stage][index];
            tacet_axes_init(&self->progress.axes[stage * TACET_LAYERS + index]);
            if (recipe->start && stage < recipe->start->stages) {
                start_from(layer, &recipe->start->layers[stage][index]);
            } else {
                start_at_random(layer, stage, index, &random);
            }
        }
    }
    self->progress.average = self->progress.weights;
    const uint64_t settings[] = {recipe->seed, recipe->steps, recipe->networks,
                                 recipe->steady_only};
    self->fingerprint = self->corpus->fingerprint;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; ++i) {
        self->fingerprint = tacet_hash_number(self->fingerprint, settings[i], 8);
    }
    self->fingerprint =
        tacet_hash(self->fingerprint, &self->progress.weights, sizeof self->progress.weights);
}

static bool hire(TacetTrainer* self) {
    TacetCpu cpu = TACET_CPU_BEST;
    tacet_cpu_resolve(&cpu);
    for (TacetWorker* worker = self->workers; worker < self->workers + self->threads; ++worker) {
        worker->studio = tacet_studio_new();
        worker->lesson = tacet_lesson_new(self->recipe.networks, cpu);
        worker->example = tacet_allocate(1, sizeof *worker->example);
        if (!worker->studio || !worker->lesson || !worker->example) {
            return false;
        }
    }
    return true;
}

void tacet_trainer_make_loops(const TacetTrainer* self, size_t member, TacetPurpose purpose,
                              uint64_t index, TacetLoopPair* pair) {
    TacetDraw draw = tacet_trainer_draw(self, purpose, index);
    tacet_studio_wanted(self->workers[member].studio, &draw, &pair->wanted);
    tacet_studio_noise(self->workers[member].studio, &draw, &pair->noise);
}

static void make_validation_loops(void* trainer, size_t job, size_t member) {
    TacetTrainer* self = trainer;
    tacet_trainer_make_loops(self, member, TACET_FOR_VALIDATION_LOOPS, job, &self->validation[job]);
}

TacetStatus tacet_trainer_new(const TacetCorpus* corpus, const TacetRecipe* recipe,
                              unsigned threads, TacetTrainer** out) {
    *out = NULL;
    if (corpus->shelves[TACET_SOUND_SPEECH].count == 0 ||
        corpus->shelves[TACET_SOUND_NOISE].count == 0) {
        return TACET_TOO_LITTLE_AUDIO;
    }
    if (recipe->steps == 0 || recipe->networks < 1 || recipe->networks > TACET_MAX_NETWORKS ||
        (recipe->start && recipe->start->stages > recipe->networks)) {
        return TACET_BAD_RECIPE;
    }
    TacetTrainer* self = tacet_allocate(1, sizeof *self);
    if (!self) {
        return TACET_NO_MEMORY;
    }
    self->corpus = corpus;
    self->recipe = *recipe;
    self->recipe.start = NULL;
    self->threads = threads < 1 ? 1 : threads > TACET_MAX_CREW ? TACET_MAX_CREW : threads;
    self->pupil.model.stages = recipe->networks;
    if (!hire(self)) {
        tacet_trainer_free(self);
        return TACET_NO_MEMORY;
    }
    start_weights(self, recipe);
    tacet_crew_run(self->threads, TACET_VALIDATION_LOOPS, make_validation_loops, self);
    *out = self;
    return TACET_OK;
}

void tacet_trainer_free(TacetTrainer* self) {
    for (size_t member = 0; self && member < self->threads; ++member) {
        tacet_studio_free(self->workers[member].studio);
        tacet_lesson_free(self->workers[member].lesson);
        free(self->workers[member].example);
    }
    free(self);
}
