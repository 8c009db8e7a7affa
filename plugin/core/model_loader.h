/// Holds the user's own model file, and makes a denoiser of it away from the audio thread.
#ifndef TACET_CORE_MODEL_LOADER_H
#define TACET_CORE_MODEL_LOADER_H

#include "spin_lock.h"
#include "status.h"

#include <pthread.h>

/// A model file, borrowed. With a `size` of 0 there is none.
typedef struct {
    const void* bytes;
    size_t size;
    const char* path;
} ModelFile;

/// A denoiser with the model that it borrows. Both are NULL in one that stands for "no model".
typedef struct LoadedModel {
    TacetModel* model;
    TacetDenoiser* denoiser;
    struct LoadedModel* next; ///< In the list of those retired.
} LoadedModel;

typedef struct {
    pthread_mutex_t mutex; ///< For the next four, which the audio thread never reads.
    TacetSetup setup;      ///< The rate is 0 until it is known.
    void* bytes;
    size_t size;
    char path[MODEL_PATH_BYTES];

    LoadedModel* _Atomic pending;
    LoadedModel* _Atomic retired;
    atomic_size_t latency; ///< Of the latest model; 0 if there is none.
    SpinLock status_lock;
    atomic_uint revision;
    ModelStatus status;
} ModelLoader;

void loader_init(ModelLoader* self, unsigned channels);
void loader_destroy(ModelLoader* self);

/// [setup] Makes the model ready for this rate.
void loader_set_rate(ModelLoader* self, double rate_hz);

/// [setup] Loads a file; an empty path removes the model. If that fails, the model that was there
/// stays, and `*error` and the status say why.
bool loader_open(ModelLoader* self, const char* path, TacetTextError* error);

/// [setup] Takes a session's model. One that cannot play is still kept for the next save, since a
/// later release may have made it.
bool loader_restore(ModelLoader* self, ModelFile file, TacetTextError* error);

/// [setup] Lends the file for saving, until loader_unlock.
ModelFile loader_lock(ModelLoader* self);
void loader_unlock(ModelLoader* self);

/// [audio] Returns the latest model that was loaded since the last call, or NULL.
LoadedModel* loader_take(ModelLoader* self);

/// [audio] Hands back a model, to be freed on another thread. NULL is allowed.
void loader_retire(ModelLoader* self, LoadedModel* loaded);

/// [audio] Updates `*status` and returns true, if its revision is out of date.
bool loader_poll(ModelLoader* self, ModelStatus* status);

#endif
