#include "base/bytes.h"
#include "net/network.h"
#include "train/trainer_state.h"

/// Integrators start spread from 10 ms to half a second, the comb filter nearly off, and echo kept.
static float first_bias(bool is_hidden, bool is_output, bool has_echo, size_t neuron) {
    if (is_hidden && neuron < TACET_INTEGRATORS) {
        return -2.2F * (float)neuron / TACET_INTEGRATORS;
    }
    if (is_output && neuron >= TACET_OUT_COMB && neuron < TACET_OUT_ALL_LOGITS) {
        return -0.7F;
    }
    return is_output && has_echo && neuron >= TACET_OUT_ECHO && neuron < TACET_OUT_GATE ? 1 : 0;
}

static void start_at_random(const TacetTrainer* self, size_t index, TacetRandom* random) {
    TacetLayerValues* layer = &self->progress[index].weights;
    const bool is_residual = self->shape.topology == TACET_RESIDUAL;
    const bool is_last = index % TACET_LAYERS + 1 == TACET_LAYERS;
    const bool is_output = index + 1 == TACET_LAYERS;
    const bool is_hidden = !is_last && !(is_residual && index == 0);
    // A network that is added to trained ones starts by changing nothing.
    const float spread = !is_last ? 0.15F : self->continues ? 0 : is_output ? 0.03F : 0.06F;
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const bool is_gate = is_hidden && neuron < TACET_INTEGRATORS;
        for (size_t input = 0; input < TACET_NEURONS; ++input) {
            layer->weights[neuron][input] =
                (is_gate ? 0.3F : 1) * spread * tacet_random_normal(random);
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            layer->biases[tile][neuron] = first_bias(is_hidden, is_output, is_residual, neuron);
        }
    }
}

static void start_from(TacetLayerValues* layer, const TacetStoredLayer* stored) {
    for (size_t i = 0; i < TACET_LAYER_VALUES; ++i) {
        ((float*)layer)[i] = TACET_GRID_STEP * (float)((const int16_t*)stored)[i];
    }
}

static void start_weights(TacetTrainer* self, const TacetModel* start) {
    const TacetShape shape = self->shape;
    const uint64_t settings[] = {self->seed,     self->steps,     shape.networks,
                                 shape.topology, shape.transform, shape.purpose};
    self->fingerprint = self->corpus->fingerprint;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; ++i) {
        self->fingerprint = tacet_hash_number(self->fingerprint, settings[i], 8);
    }
    TacetRandom random = tacet_trainer_draw(self, TACET_FOR_WEIGHTS, 0).random;
    for (size_t index = 0; index < self->layers; ++index) {
        TacetLayerProgress* progress = &self->progress[index];
        const size_t network = index / TACET_LAYERS;
        TACET_CHOOSE(tacet_axes, self->cpu)->init(&progress->axes);
        if (start && network < start->shape.networks) {
            start_from(&progress->weights, &start->networks[network].layers[index % TACET_LAYERS]);
        } else {
            start_at_random(self, index, &random);
        }
        progress->average = progress->weights;
        self->fingerprint =
            tacet_hash(self->fingerprint, &progress->weights, sizeof progress->weights);
    }
}

static bool allocate(TacetTrainer* self) {
    for (TacetWorker* worker = self->workers; worker < self->workers + self->threads; ++worker) {
        worker->augmenter = tacet_augmenter_new();
        worker->pass = tacet_forward_backward_new(self->shape, self->cpu);
        worker->example = tacet_allocate(1, sizeof *worker->example);
        if (!worker->augmenter || !worker->pass || !worker->example) {
            return false;
        }
    }
    self->current.model = tacet_model_new(self->shape);
    self->pool = tacet_allocate(TACET_POOL_SLOTS, sizeof *self->pool);
    self->validation = tacet_allocate(self->validation_count, sizeof *self->validation);
    self->progress = tacet_allocate(self->layers, sizeof *self->progress);
    self->gradients = tacet_allocate(TACET_BATCH * self->layers, sizeof *self->gradients);
    return self->current.model && self->pool && self->validation && self->progress &&
           self->gradients;
}

static void make_validation_loops(void* trainer, size_t job, size_t thread) {
    TacetTrainer* self = trainer;
    tacet_trainer_make_loops(self, thread, TACET_FOR_VALIDATION_LOOPS, job, &self->validation[job]);
}

static TacetShape shape_of(const TacetRecipe* recipe) {
    TacetShape shape = {.topology = recipe->networks > 1 ? TACET_RESIDUAL : TACET_CASCADE};
    if (recipe->start) {
        shape = recipe->start->shape;
    }
    shape.networks = recipe->networks;
    shape.transform = recipe->long_window ? TACET_LONG_TRANSFORM : shape.transform;
    shape.purpose = recipe->purpose;
    return shape;
}

static TacetStatus check(const TacetCorpus* corpus, const TacetRecipe* recipe) {
    const TacetRecordings* kinds = corpus->kinds;
    if (kinds[TACET_SOUND_SPEECH].count == 0 || kinds[TACET_SOUND_NOISE].count == 0 ||
        (recipe->purpose == TACET_DETECTS_MUSIC && kinds[TACET_SOUND_MUSIC].count == 0)) {
        return TACET_TOO_LITTLE_AUDIO;
    }
    const bool fits = recipe->steps > 0 && recipe->networks >= 1 &&
                      recipe->networks <= TACET_MAX_NETWORKS &&
                      (unsigned)recipe->purpose < TACET_PURPOSE_COUNT &&
                      (!recipe->start || recipe->start->shape.networks <= recipe->networks);
    return fits ? TACET_OK : TACET_BAD_RECIPE;
}

TacetStatus tacet_trainer_new(const TacetCorpus* corpus, const TacetRecipe* recipe,
                              unsigned threads, TacetTrainer** out) {
    *out = NULL;
    const TacetStatus status = check(corpus, recipe);
    if (status != TACET_OK) {
        return status;
    }
    TacetTrainer* self = tacet_allocate(1, sizeof *self);
    if (!self) {
        return TACET_NO_MEMORY;
    }
    self->corpus = corpus;
    self->shape = shape_of(recipe);
    self->seed = recipe->seed;
    self->steps = recipe->steps;
    self->continues = recipe->start != NULL;
    self->layers = (size_t)recipe->networks * TACET_LAYERS;
    self->threads = threads < 1 ? 1 : threads > TACET_MAX_THREADS ? TACET_MAX_THREADS : threads;
    // A short run is a trial, and should not wait for a long measurement.
    const uint64_t worth_measuring = 1 + recipe->steps / 6;
    self->validation_count =
        worth_measuring < TACET_VALIDATION_LOOPS ? worth_measuring : TACET_VALIDATION_LOOPS;
    tacet_cpu_resolve(&self->cpu);
    if (!allocate(self)) {
        tacet_trainer_free(self);
        return TACET_NO_MEMORY;
    }
    start_weights(self, recipe->start);
    tacet_parallel_for(self->threads, self->validation_count, make_validation_loops, self);
    *out = self;
    return TACET_OK;
}

void tacet_trainer_free(TacetTrainer* self) {
    if (!self) {
        return;
    }
    for (size_t thread = 0; thread < self->threads; ++thread) {
        tacet_augmenter_free(self->workers[thread].augmenter);
        tacet_forward_backward_free(self->workers[thread].pass);
        tacet_free(self->workers[thread].example);
    }
    tacet_model_free(self->current.model);
    tacet_free(self->pool);
    tacet_free(self->validation);
    tacet_free(self->progress);
    tacet_free(self->gradients);
    tacet_free(self);
}
