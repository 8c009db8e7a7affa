/// Runs the PortAudio stream in a process of its own, and watches it.
///
/// When a device or server goes, PortAudio may hang, abort or claim to be running. A process can
/// be killed and started afresh, while its parent keeps the recording and the terminal safe.
#ifndef TACET_LIVE_WORKER_H
#define TACET_LIVE_WORKER_H

#include "live/stream.h"

#include <sys/types.h>

/// The job that makes `tacet live` a worker; see process.h.
#define WORKER_JOB "--internal-worker"

typedef struct {
    StreamLink* link; ///< These three lie in shared memory until the process ends.
    Panel* panel;
    Ring* ring;
    int memory;
    pid_t process; ///< 0 while there is none.
    unsigned heartbeats;
    double checked_at;
    double seconds_left; ///< For the next heartbeat to come.
} Worker;

/// Copies the setup to where workers will find it. Returns false, with errno set, on failure.
bool worker_init(Worker* self, const StreamSetup* setup);

/// Starts the process. Once one has found its devices, later ones take only the same.
void worker_start(Worker* self, char* const* environment);

/// Call several times a second. With STREAM_ABSENT or STREAM_REFUSED the process has ended, and
/// `link->problem` says why.
StreamState worker_check(Worker* self);

/// Ends the process, if there is one, after a moment in which to close the devices.
void worker_stop(Worker* self);

/// Ends the process at once, if there is one.
void worker_kill(Worker* self);

/// Is the worker, and returns its exit status.
int worker_main(const char* argument);

#endif
