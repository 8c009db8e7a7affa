/// Runs the PortAudio stream in a process of its own, and watches it.
///
/// When a device or server goes, PortAudio may hang, abort or claim to be running. A process can
/// be killed and started afresh, while its parent keeps the recording and the terminal safe.
#ifndef TACET_LIVE_WORKER_H
#define TACET_LIVE_WORKER_H

#include "live/stream.h"

#include <sys/types.h>

/// Set `setup`, and zero the rest.
typedef struct {
    StreamSetup setup;
    StreamLink* link;
    pid_t process; ///< 0 while there is none.
    unsigned beats;
    double checked_at;
    double patience; ///< Seconds left for the next beat to come.
} Worker;

/// Returns zeroed memory that workers started later share. It lasts until the process ends.
void* worker_share(size_t size);

/// Starts the process. Once one has found its devices, later ones take only the same.
void worker_start(Worker* self, Order order);

/// Pauses or resumes the audio. A pause lets go of the devices.
void worker_order(Worker* self, Order order);

/// Call several times a second. With STREAM_ABSENT or STREAM_REFUSED the process has ended, and
/// `link->problem` says why.
StreamState worker_check(Worker* self);

/// Ends the process, if there is one, after a moment in which to close the devices.
void worker_stop(Worker* self);

/// Ends the process at once, if there is one.
void worker_kill(Worker* self);

#endif
