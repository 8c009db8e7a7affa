#include "worker.h"

#include <string.h>

// Hosts lock their memory, and the usual 8 MB for each instance would add up.
enum { STACK_BYTES = 1 << 19 };

static void* work(void* argument) {
    Worker* self = argument;
    while (!self->stopping) {
        TacetTextError error;
        if (sem_wait(&self->wake) != 0 || !self->busy) {
            continue;
        }
        if (!core_load_model(self->core, self->path, &error)) {
            lv2_log_error(self->logger, "Tacet: %s\n", error.message);
        }
        self->busy = false;
    }
    return NULL;
}

void worker_start(Worker* self, Core* core, LV2_Log_Logger* logger) {
    self->core = core;
    self->logger = logger;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED); // Never real-time.
    sem_init(&self->wake, 0, 0);
    const int failure = pthread_create(&self->thread, &attributes, work, self);
    pthread_attr_destroy(&attributes);
    self->running = failure == 0;
    if (failure) {
        lv2_log_warning(logger, "Tacet cannot load model files: %s\n", strerror(failure));
        sem_destroy(&self->wake);
    }
}

void worker_stop(Worker* self) {
    if (self->running) {
        self->stopping = true;
        sem_post(&self->wake);
        pthread_join(self->thread, NULL);
        sem_destroy(&self->wake);
    }
}

void worker_request(Worker* self, const char* path) {
    // One that is too long stays too long, for the core to refuse.
    const size_t length = strnlen(path, MODEL_PATH_BYTES);
    memcpy(self->wanted, path, length);
    self->wanted[length] = '\0';
    self->waiting = self->running;
}

void worker_run(Worker* self) {
    if (self->waiting && !self->busy) {
        memcpy(self->path, self->wanted, sizeof self->path);
        self->waiting = false;
        self->busy = true;
        sem_post(&self->wake);
    }
}
