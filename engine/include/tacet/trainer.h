/// Trains a model with RPROP on mixtures that it makes from recordings. This is a library of its
/// own, which starts threads; every call is a [setup] call.
#ifndef TACET_TRAINER_H
#define TACET_TRAINER_H

#include <tacet/model.h>

#include <stdbool.h>
#include <stdint.h>

#define TACET_TRAINING_RATE 48000

typedef struct TacetCorpus TacetCorpus;
typedef struct TacetTrainer TacetTrainer;

typedef enum {
    TACET_SOUND_SPEECH,
    TACET_SOUND_NOISE,
    TACET_SOUND_ROOM,       ///< An impulse response. Optional.
    TACET_SOUND_MUSIC,      ///< Optional, except for a detector.
    TACET_SOUND_STUDIO,     ///< The best speech, which is drawn as often as all the rest. Optional.
    TACET_SOUND_EXPRESSIVE, ///< Laughs, screams, whispers and singing, to be kept. Optional.
    TACET_SOUND_KINDS,
} TacetSoundKind;

/// Everything that decides the result, along with the corpus and the instruction set.
typedef struct {
    uint64_t seed;
    uint64_t steps;
    unsigned networks; ///< In the chain, from 1 to TACET_MAX_NETWORKS.
    TacetPurpose purpose;
    bool long_window;        ///< Use the transform of `fine`, even if `start` does not.
    const TacetModel* start; ///< Weights to start from, or NULL. Not kept.
} TacetRecipe;

/// Returns NULL when out of memory.
TacetCorpus* tacet_corpus_new(void);

/// Copies in a mono recording at TACET_TRAINING_RATE, at two bytes a sample. A silent one gives
/// TACET_TOO_LITTLE_AUDIO, and is left out.
TacetStatus tacet_corpus_add(TacetCorpus* self, TacetSoundKind kind, const float* samples,
                             size_t count);

/// NULL is allowed.
void tacet_corpus_free(TacetCorpus* self);

/// Borrows `corpus`, which needs speech and noise. The number of threads does not change the
/// result.
TacetStatus tacet_trainer_new(const TacetCorpus* corpus, const TacetRecipe* recipe,
                              unsigned threads, TacetTrainer** out);

/// NULL is allowed.
void tacet_trainer_free(TacetTrainer* self);

/// Takes one step on a fresh batch of mixtures.
void tacet_trainer_step(TacetTrainer* self);

uint64_t tacet_trainer_steps_done(const TacetTrainer* self);

/// Returns the loss on fixed mixtures. Where a kind of sound has 20 recordings or more, every
/// twentieth is kept for these and never trained on.
double tacet_trainer_validate(TacetTrainer* self);

/// Measures error against SNR and connections, and returns the model, which the trainer owns.
const TacetModel* tacet_trainer_finish(TacetTrainer* self);

size_t tacet_trainer_checkpoint_size(const TacetTrainer* self);

/// Writes a checkpoint, from which a trainer with the same recipe and corpus goes on to the very
/// model that this one would have made.
void tacet_trainer_save(const TacetTrainer* self, void* bytes);

/// On failure the trainer is unchanged.
TacetStatus tacet_trainer_resume(TacetTrainer* self, const void* bytes, size_t size);

#endif
