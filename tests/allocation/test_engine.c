// Models and denoisers, when memory runs out.
#include "failures.h"

#include "support/signals.h"
#include "support/unit.h"

#include <tacet/denoiser.h>

#include <stdlib.h>

enum { RATE = 48000, FRAMES = RATE / 10 };

static TacetStatus free_model(TacetStatus status, TacetModel* model) {
    assert_int_equal(model != NULL, status == TACET_OK);
    tacet_model_free(model);
    return status;
}

static TacetStatus load_builtin(const void* kind) {
    TacetModel* model = UNSET;
    const TacetStatus status = tacet_model_builtin(*(const TacetModelKind*)kind, &model);
    return free_model(status, model);
}

typedef struct {
    void* bytes;
    size_t size;
} ModelFile;

static TacetStatus parse_model(const void* argument) {
    const ModelFile* file = argument;
    TacetModel* model = UNSET;
    const TacetStatus status = tacet_model_parse(file->bytes, file->size, &model);
    return free_model(status, model);
}

typedef struct {
    TacetSetup setup;
    const float* noise;
} DenoiserCase;

static TacetStatus run_denoiser(const void* argument) {
    const DenoiserCase* trial = argument;
    TacetDenoiser* denoiser = UNSET;
    TacetStatus status = tacet_denoiser_new(&trial->setup, &denoiser);
    assert_int_equal(denoiser != NULL, status == TACET_OK);
    if (denoiser) {
        const float* in[] = {trial->noise, trial->noise};
        status = tacet_denoiser_prime(denoiser, in, FRAMES);
        // One that could not be primed still has to work.
        static float out[TACET_MAX_CHANNELS][FRAMES];
        tacet_denoiser_process(denoiser, in, (float*[]){out[0], out[1]}, FRAMES);
        assert_between(signal_level_db(out[0], FRAMES), -100, -29);
    }
    tacet_denoiser_free(denoiser);
    return status;
}

TEST(loading_a_model_survives_each_failure) {
    ModelFile file = {.bytes = malloc(TACET_MODEL_MAX_BYTES)};
    for (TacetModelKind kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        assert_at_least(fail_each_allocation(load_builtin, &kind), 1);
        TacetModel* model = NULL;
        assert_int_equal(tacet_model_builtin(kind, &model), TACET_OK);
        file.size = tacet_model_write(model, file.bytes);
        tacet_model_free(model);
        assert_at_least(fail_each_allocation(parse_model, &file), 1);
    }
    free(file.bytes);
}

TEST(making_and_priming_a_denoiser_survives_each_failure) {
    float* noise = signal_noise(FRAMES, -30, 1);
    TacetModel* borrowed = NULL;
    assert_int_equal(tacet_model_builtin(TACET_MODEL_VOICE, &borrowed), TACET_OK);
    for (unsigned channels = 1; channels <= TACET_MAX_CHANNELS; ++channels) {
        DenoiserCase trial = {{RATE, channels}, noise};
        assert_at_least(fail_each_allocation(run_denoiser, &trial), 1);
        trial.setup.model = borrowed;
        assert_at_least(fail_each_allocation(run_denoiser, &trial), 1);
    }
    tacet_model_free(borrowed);
    free(noise);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_a_model_survives_each_failure),
        cmocka_unit_test(making_and_priming_a_denoiser_survives_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
