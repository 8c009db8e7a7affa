// A corpus and a trainer, when memory runs out.
#include "failures.h"

#include "support/signals.h"

#include <tacet/trainer.h>

#include <stdlib.h>

enum { FRAMES = TACET_TRAINING_RATE, THREADS = 2 };

static TacetStatus start_training(const void* samples) {
    TacetCorpus* corpus = tacet_corpus_new();
    TacetStatus status = corpus ? TACET_OK : TACET_NO_MEMORY;
    const TacetSoundKind kinds[] = {TACET_SOUND_SPEECH, TACET_SOUND_NOISE, TACET_SOUND_NOISE};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds && status == TACET_OK; ++i) {
        status = tacet_corpus_add(corpus, kinds[i], samples, FRAMES);
    }
    if (status == TACET_OK) {
        TacetTrainer* trainer = UNSET;
        const TacetRecipe recipe = {.steps = 1, .networks = 2};
        status = tacet_trainer_new(corpus, &recipe, THREADS, &trainer);
        assert_int_equal(trainer != NULL, status == TACET_OK);
        tacet_trainer_free(trainer);
    }
    tacet_corpus_free(corpus);
    return status;
}

TEST(starting_to_train_survives_each_failure) {
    float* speech = signal_speech(FRAMES, TACET_TRAINING_RATE, 1);
    assert_at_least(fail_each_allocation(start_training, speech), 1);
    free(speech);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(starting_to_train_survives_each_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
