/// The PortAudio stream, as run by the worker process.
#ifndef TACET_LIVE_STREAM_H
#define TACET_LIVE_STREAM_H

#include "live/processor.h"
#include "live/route.h"

#include <signal.h>

/// Tells the worker that its order has changed. The worker starts with it blocked.
#define STREAM_WAKE_SIGNAL SIGUSR1

typedef struct {
    const Settings* settings;
    RouteRequest route;
    Panel* panel; ///< This and `ring` lie in shared memory.
    Ring* ring;
    double seconds;
    bool is_verbose;
} StreamSetup;

typedef enum { ORDER_RUN, ORDER_PAUSE, ORDER_STOP } Order;

typedef enum {
    STREAM_STARTING,
    STREAM_READY,  ///< `route` is valid from here on.
    STREAM_ABSENT, ///< This and the next come with a `problem`.
    STREAM_REFUSED,
} StreamState;

/// What the worker and its parent share.
typedef struct {
    _Atomic Order order;
    _Atomic StreamState state;
    atomic_uint beats; ///< Callbacks that brought audio.
    Route route;
    char problem[8192];
} StreamLink;

/// Carries audio until ordered to stop, or until it fails. It may hang or abort if a device goes.
void stream_run(const StreamSetup* setup, StreamLink* link);

#endif
