// The trainer learns, repeats itself, and resumes.
#include "rig.h"
#include "train/rprop.h"

#include <tacet/trainer.h>

enum { COUNT = 6 * RATE };

static TacetCorpus* corpus_new(void) {
    TacetCorpus* corpus = tacet_corpus_new();
    float* speech = signal_real_speech(COUNT);
    float* noise = signal_noise(COUNT, -20, 1);
    const float room[400] = {[0] = 1, [399] = 0.3F};
    assert_int_equal(tacet_corpus_add(corpus, TACET_SOUND_SPEECH, speech, COUNT), TACET_OK);
    assert_int_equal(tacet_corpus_add(corpus, TACET_SOUND_NOISE, noise, COUNT), TACET_OK);
    assert_int_equal(tacet_corpus_add(corpus, TACET_SOUND_NOISE, noise, 1), TACET_OK);
    assert_int_equal(tacet_corpus_add(corpus, TACET_SOUND_ROOM, room, COUNT_OF(room)), TACET_OK);
    free(speech);
    free(noise);
    return corpus;
}

static TacetTrainer* trainer_new(const TacetCorpus* corpus, TacetRecipe recipe, unsigned threads) {
    TacetTrainer* trainer = NULL;
    assert_int_equal(tacet_trainer_new(corpus, &recipe, threads, &trainer), TACET_OK);
    return trainer;
}

/// Trains until that many steps are done, and returns a checkpoint.
static uint8_t* train_to(TacetTrainer* trainer, uint64_t steps) {
    while (tacet_trainer_steps_done(trainer) < steps) {
        tacet_trainer_step(trainer);
    }
    uint8_t* checkpoint = malloc(tacet_trainer_checkpoint_size(trainer));
    tacet_trainer_save(trainer, checkpoint);
    return checkpoint;
}

TEST(rprop_heeds_only_the_sign_of_the_gradient) {
    const TacetRpropRule rule = {1.2F, 0.5F, 1e-4F, 1, 0};
    const float steepness[] = {1e-6F, 1, 1e6F};
    float weights[] = {0, 0, 0};
    TacetRpropState states[3] = {0};
    for (size_t step = 0; step < 100; ++step) {
        float gradient[3];
        for (size_t i = 0; i < 3; ++i) {
            gradient[i] = steepness[i] * (weights[i] - 3);
        }
        tacet_rprop_update(&rule, gradient, 3, states, weights);
        assert_true(weights[0] == weights[1] && weights[1] == weights[2]);
    }
    assert_between(weights[0], 2.999, 3.001);
}

TEST(a_short_run_makes_a_model_that_cleans_speech) {
    TacetCorpus* corpus = corpus_new();
    TacetTrainer* trainer = trainer_new(corpus, (TacetRecipe){.steps = 100, .networks = 1}, 2);
    const double loss = tacet_trainer_validate(trainer);
    free(train_to(trainer, 100));
    assert_at_most(tacet_trainer_validate(trainer), 0.85 * loss);

    TacetDenoiser* denoiser = NULL;
    assert_int_equal(
        tacet_denoiser_new(&(TacetSetup){RATE, 1, tacet_trainer_finish(trainer)}, &denoiser),
        TACET_OK);
    float* speech = signal_real_speech(COUNT);
    float* in = signal_with_noise(speech, COUNT, 0, 2);
    float* out = clean_with(denoiser, in, COUNT);
    assert_at_least(signal_snr_db(speech, out, COUNT), 4);
    free(speech);
    free(in);
    free(out);
    tacet_trainer_free(trainer);
    tacet_corpus_free(corpus);
}

TEST(a_resumed_run_on_other_threads_ends_the_same) {
    const TacetRecipe recipe = {
        .seed = 9, .steps = 3, .networks = 2, .purpose = TACET_KEEPS_CHANGES};
    TacetCorpus* corpus = corpus_new();
    TacetTrainer* trainer = trainer_new(corpus, recipe, 1);
    const size_t size = tacet_trainer_checkpoint_size(trainer);
    uint8_t* middle = train_to(trainer, 1);
    uint8_t* end = train_to(trainer, 3);
    tacet_trainer_free(trainer);

    trainer = trainer_new(corpus, recipe, 3);
    assert_int_equal(tacet_trainer_resume(trainer, "RIFF....WAVE", 12), TACET_NOT_A_CHECKPOINT);
    assert_int_equal(tacet_trainer_resume(trainer, middle, size - 1), TACET_DAMAGED);
    assert_int_equal(tacet_trainer_resume(trainer, middle, size), TACET_OK);
    uint8_t* again = train_to(trainer, 3);
    assert_memory_equal(end, again, size);
    tacet_trainer_free(trainer);

    trainer = trainer_new(
        corpus,
        (TacetRecipe){.seed = 10, .steps = 3, .networks = 2, .purpose = TACET_KEEPS_CHANGES}, 2);
    assert_int_equal(tacet_trainer_resume(trainer, middle, size), TACET_OTHER_RUN);
    middle[size / 2] ^= 1U;
    assert_int_equal(tacet_trainer_resume(trainer, middle, size), TACET_DAMAGED);
    tacet_trainer_free(trainer);
    tacet_corpus_free(corpus);
    free(middle);
    free(end);
    free(again);
}

TEST(silence_and_missing_sounds_are_refused) {
    const float silence[100] = {0};
    TacetCorpus* corpus = tacet_corpus_new();
    TacetTrainer* trainer = NULL;
    assert_int_equal(tacet_corpus_add(corpus, TACET_SOUND_SPEECH, silence, 100),
                     TACET_TOO_LITTLE_AUDIO);
    assert_int_equal(
        tacet_trainer_new(corpus, &(TacetRecipe){.steps = 1, .networks = 1}, 1, &trainer),
        TACET_TOO_LITTLE_AUDIO);
    tacet_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rprop_heeds_only_the_sign_of_the_gradient),
        cmocka_unit_test(a_short_run_makes_a_model_that_cleans_speech),
        cmocka_unit_test(a_resumed_run_on_other_threads_ends_the_same),
        cmocka_unit_test(silence_and_missing_sounds_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
