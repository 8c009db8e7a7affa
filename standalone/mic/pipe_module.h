/// PulseAudio's module-pipe-source, loaded for as long as this process lasts.
#ifndef TACET_MIC_PIPE_MODULE_H
#define TACET_MIC_PIPE_MODULE_H

#include "mic/mic.h"

#include <sys/types.h>

/// The job that makes `tacet mic` wait for its parent's end, however that comes, and then unload
/// the module; see live/process.h.
#define PIPE_MODULE_JOB "--internal-cleanup"

typedef struct {
    int pipe; ///< Takes mono floats at MIC_RATE_HZ, gives back those not yet taken, never blocks.
    pid_t cleaner;
    int lifeline; ///< Closing it wakes the cleaner.
} PipeModule;

/// Returns NULL, or why it failed. Either way, call pipe_module_unload.
const char* pipe_module_load(PipeModule* self, Mic* mic);

void pipe_module_unload(PipeModule* self);

/// Is the cleaner, and returns its exit status.
int pipe_module_main(const char* argument);

#endif
