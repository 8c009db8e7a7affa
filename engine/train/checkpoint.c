// A checkpoint is "TACETRUN", the run's fingerprint, the trainer's progress as it lies in memory,
// and a hash of all that. It serves to resume a run on the same machine, and is not for keeping.
#include "base/bytes.h"
#include "train/trainer_state.h"

#include <string.h>

static const char magic[8] = {'T', 'A', 'C', 'E', 'T', 'R', 'U', 'N'};

enum { FIELD = 8 };

static size_t progress_size(const TacetTrainer* self) {
    return self->layers * sizeof *self->progress;
}

size_t tacet_trainer_checkpoint_size(const TacetTrainer* self) {
    return sizeof magic + 3 * (size_t)FIELD + progress_size(self);
}

void tacet_trainer_save(const TacetTrainer* self, void* bytes) {
    uint8_t* at = (uint8_t*)memcpy(bytes, magic, sizeof magic) + sizeof magic;
    tacet_put(&at, self->fingerprint, FIELD);
    tacet_put(&at, self->steps_done, FIELD);
    memcpy(at, self->progress, progress_size(self));
    at += progress_size(self);
    tacet_put(&at, tacet_hash(TACET_HASH_START, bytes, (size_t)(at - (uint8_t*)bytes)), FIELD);
}

TacetStatus tacet_trainer_resume(TacetTrainer* self, const void* bytes, size_t size) {
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0) {
        return TACET_NOT_A_CHECKPOINT;
    }
    if (size < sizeof magic + 3 * (size_t)FIELD) {
        return TACET_DAMAGED;
    }
    const uint8_t* hash = (const uint8_t*)bytes + size - FIELD;
    if (tacet_get(&hash, FIELD) != tacet_hash(TACET_HASH_START, bytes, size - FIELD)) {
        return TACET_DAMAGED;
    }
    const uint8_t* at = (const uint8_t*)bytes + sizeof magic;
    if (tacet_get(&at, FIELD) != self->fingerprint || size != tacet_trainer_checkpoint_size(self)) {
        return TACET_OTHER_RUN;
    }
    self->steps_done = tacet_get(&at, FIELD);
    memcpy(self->progress, at, progress_size(self));
    self->pool_is_filled = false;
    return TACET_OK;
}
