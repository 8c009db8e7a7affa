#include "model_loader.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void free_list(LoadedModel* loaded) {
    while (loaded) {
        LoadedModel* next = loaded->next;
        tacet_denoiser_free(loaded->denoiser);
        tacet_model_free(loaded->model);
        free(loaded);
        loaded = next;
    }
}

void loader_init(ModelLoader* self, unsigned channels) {
    *self = (ModelLoader){.setup.channels = channels};
    pthread_mutex_init(&self->mutex, NULL);
}

void loader_destroy(ModelLoader* self) {
    free_list(self->pending);
    free_list(self->retired);
    free(self->bytes);
    pthread_mutex_destroy(&self->mutex);
}

/// Offers the audio thread a denoiser for these bytes, or with none, the built-in models again.
static TacetStatus offer(ModelLoader* self, const void* bytes, size_t size) {
    free_list(atomic_exchange(&self->retired, NULL));
    LoadedModel* loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        return TACET_NO_MEMORY;
    }
    TacetStatus status = size > 0 ? tacet_model_parse(bytes, size, &loaded->model) : TACET_OK;
    if (loaded->model && self->setup.rate_hz > 0) {
        TacetSetup setup = self->setup;
        setup.model = loaded->model;
        status = tacet_denoiser_new(&setup, &loaded->denoiser);
    }
    if (status != TACET_OK) {
        free_list(loaded);
        return status;
    }
    self->latency = loaded->denoiser ? tacet_denoiser_latency(loaded->denoiser) : 0;
    free_list(atomic_exchange(&self->pending, loaded));
    return TACET_OK;
}

/// Reports the outcome of loading `tried`. A NULL `playing` leaves the path as it was.
static bool report(ModelLoader* self, const char* playing, const char* tried, const char* cause,
                   TacetTextError* error) {
    *error = (TacetTextError){0};
    if (cause) {
        snprintf(error->message, sizeof error->message, "Cannot load %.60s: %s", path_name(tried),
                 cause);
    }
    spin_lock(&self->status_lock);
    if (playing) {
        snprintf(self->status.path, sizeof self->status.path, "%s", playing);
    }
    snprintf(self->status.message, sizeof self->status.message, "%s", error->message);
    self->status.revision = ++self->revision;
    spin_unlock(&self->status_lock);
    return !cause;
}

/// Takes ownership of `bytes`.
static void keep(ModelLoader* self, void* bytes, size_t size, const char* path) {
    free(self->bytes);
    self->bytes = bytes;
    self->size = size;
    snprintf(self->path, sizeof self->path, "%s", size > 0 ? path : "");
}

/// Plays the file that is kept, or else the built-in models.
static bool play_kept(ModelLoader* self, TacetTextError* error) {
    const TacetStatus status = offer(self, self->bytes, self->size);
    if (status == TACET_OK) {
        return report(self, self->path, self->path, NULL, error);
    }
    offer(self, NULL, 0);
    return report(self, "", self->path, tacet_status_text(status), error);
}

void loader_set_rate(ModelLoader* self, double rate_hz) {
    TacetTextError error;
    pthread_mutex_lock(&self->mutex);
    self->setup.rate_hz = rate_hz;
    if (self->size > 0) {
        play_kept(self, &error);
    }
    pthread_mutex_unlock(&self->mutex);
}

/// Returns NULL, or the cause of failure. The caller frees `*bytes` either way.
static const char* read_file(const char* path, void** bytes, size_t* size) {
    struct stat about;
    if (strlen(path) >= MODEL_PATH_BYTES) {
        return strerror(ENAMETOOLONG);
    }
    if (stat(path, &about) != 0) {
        return strerror(errno);
    }
    // Opening a pipe could wait for ever.
    if (!S_ISREG(about.st_mode) || about.st_size == 0 || about.st_size > TACET_MODEL_MAX_BYTES) {
        return tacet_status_text(TACET_NOT_A_MODEL);
    }
    *size = (size_t)about.st_size;
    *bytes = malloc(*size);
    FILE* file = *bytes ? fopen(path, "rb") : NULL;
    if (!file) {
        return strerror(errno);
    }
    const bool whole = fread(*bytes, 1, *size, file) == *size;
    fclose(file);
    return whole ? NULL : strerror(EIO);
}

bool loader_open(ModelLoader* self, const char* path, TacetTextError* error) {
    void* bytes = NULL;
    size_t size = 0;
    const char* cause = *path ? read_file(path, &bytes, &size) : NULL;
    pthread_mutex_lock(&self->mutex);
    const TacetStatus status = cause ? TACET_OK : offer(self, bytes, size);
    cause = status == TACET_OK ? cause : tacet_status_text(status);
    if (cause) {
        free(bytes);
    } else {
        keep(self, bytes, size, path);
    }
    const bool loaded = report(self, cause ? NULL : path, path, cause, error);
    pthread_mutex_unlock(&self->mutex);
    return loaded;
}

bool loader_restore(ModelLoader* self, ModelFile file, TacetTextError* error) {
    const char* path = file.path && *file.path ? file.path : "model";
    void* copy = file.size > 0 ? malloc(file.size) : NULL;
    bool loaded = true;
    pthread_mutex_lock(&self->mutex);
    if (file.size > 0 && !copy) {
        loaded = report(self, NULL, path, tacet_status_text(TACET_NO_MEMORY), error);
    } else if (file.size == self->size &&
               (!copy || memcmp(file.bytes, self->bytes, file.size) == 0)) {
        free(copy); // Hosts restore for every undo, and the sound should not restart.
    } else {
        keep(self, copy ? memcpy(copy, file.bytes, file.size) : NULL, file.size, path);
        loaded = play_kept(self, error);
    }
    pthread_mutex_unlock(&self->mutex);
    return loaded;
}

ModelFile loader_lock(ModelLoader* self) {
    pthread_mutex_lock(&self->mutex);
    return (ModelFile){self->bytes, self->size, self->path};
}

void loader_unlock(ModelLoader* self) {
    pthread_mutex_unlock(&self->mutex);
}

LoadedModel* loader_take(ModelLoader* self) {
    return self->pending ? atomic_exchange(&self->pending, NULL) : NULL;
}

void loader_retire(ModelLoader* self, LoadedModel* loaded) {
    if (loaded) {
        // Others only ever empty the list, so it is safe to take it and put it back longer.
        loaded->next = atomic_exchange(&self->retired, NULL);
        self->retired = loaded;
    }
}

bool loader_poll(ModelLoader* self, ModelStatus* status) {
    if (status->revision == self->revision || !spin_try_lock(&self->status_lock)) {
        return false;
    }
    *status = self->status;
    spin_unlock(&self->status_lock);
    return true;
}
