/// The PortAudio stream, as run by the worker process.
#ifndef TACET_LIVE_STREAM_H
#define TACET_LIVE_STREAM_H

#include "live/processor.h"
#include "live/route.h"

typedef struct {
    Settings settings;
    RouteRequest route;
    double seconds; ///< 0 runs until stopped.
    bool is_verbose;
} StreamSetup;

typedef enum {
    STREAM_STARTING,
    STREAM_READY,  ///< `route` is valid from here on.
    STREAM_ABSENT, ///< This and the next come with a `problem`.
    STREAM_REFUSED,
} StreamState;

/// What the worker and its parent share.
typedef struct {
    atomic_bool should_stop;
    _Atomic StreamState state;
    atomic_uint heartbeats; ///< Callbacks that brought audio.
    Route route;
    char problem[8192];
} StreamLink;

/// Carries audio until told to stop, or until it fails. It may hang or abort if a device goes.
/// `ring` may be NULL.
void stream_run(const StreamSetup* setup, Panel* panel, Ring* ring, StreamLink* link);

#endif
