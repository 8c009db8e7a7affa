/// A thread that loads the model files which the audio thread is asked for.
///
/// LV2's worker extension would do, but lv2file crashes on any plugin that declares it.
#ifndef TACET_LV2_WORKER_H
#define TACET_LV2_WORKER_H

#include "core/core.h"

#include <lv2/log/logger.h>

#include <semaphore.h>

typedef struct {
    Core* core;
    LV2_Log_Logger* logger;
    pthread_t thread;
    sem_t wake;
    bool running;
    atomic_bool busy; ///< The thread owns `path`.
    atomic_bool stopping;
    bool waiting; ///< `wanted` has yet to be handed over.
    char wanted[MODEL_PATH_BYTES + 1], path[MODEL_PATH_BYTES + 1];
} Worker;

/// [setup] On failure, says so in the log; requests are then ignored.
void worker_start(Worker* self, Core* core, LV2_Log_Logger* logger);

/// [setup] Also takes a worker that is all zeros.
void worker_stop(Worker* self);

/// [audio] Asks for a file, in place of any that is still waiting.
void worker_request(Worker* self, const char* path);

/// [audio] Call in each block.
void worker_run(Worker* self);

#endif
