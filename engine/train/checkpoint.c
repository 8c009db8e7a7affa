// A checkpoint is "TACETRUN", the run's fingerprint, the trainer's progress as it lies in memory,
// and a hash of all that. It serves to resume a run on the same machine, and is not for keeping.
#include "base/bytes.h"
#include "train/trainer_state.h"

#include <string.h>

static const char magic[8] = {'T', 'A', 'C', 'E', 'T', 'R', 'U', 'N'};

enum { FIELD = 8, HASHED = sizeof magic + FIELD + sizeof(TacetProgress) };

size_t tacet_trainer_checkpoint_size(void) {
    return HASHED + FIELD;
}

void tacet_trainer_save(const TacetTrainer* self, void* bytes) {
    uint8_t* at = (uint8_t*)memcpy(bytes, magic, sizeof magic) + sizeof magic;
    tacet_put(&at, self->fingerprint, FIELD);
    memcpy(at, &self->progress, sizeof self->progress);
    at += sizeof self->progress;
    tacet_put(&at, tacet_hash(TACET_HASH_START, bytes, HASHED), FIELD);
}

TacetStatus tacet_trainer_resume(TacetTrainer* self, const void* bytes, size_t size) {
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0) {
        return TACET_NOT_A_CHECKPOINT;
    }
    if (size != tacet_trainer_checkpoint_size()) {
        return TACET_DAMAGED;
    }
    const uint8_t* hash = (const uint8_t*)bytes + HASHED;
    if (tacet_get(&hash, FIELD) != tacet_hash(TACET_HASH_START, bytes, HASHED)) {
        return TACET_DAMAGED;
    }
    const uint8_t* at = (const uint8_t*)bytes + sizeof magic;
    if (tacet_get(&at, FIELD) != self->fingerprint) {
        return TACET_OTHER_RUN;
    }
    memcpy(&self->progress, at, sizeof self->progress);
    self->pool_is_filled = false;
    return TACET_OK;
}
