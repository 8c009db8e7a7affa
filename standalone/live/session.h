/// One run of `tacet live`, from finding the devices to finishing the recording.
#ifndef TACET_LIVE_SESSION_H
#define TACET_LIVE_SESSION_H

#include "live/recorder.h"
#include "live/stream.h"

typedef struct {
    Settings settings;
    RouteRequest route;
    Recording recording;
    double seconds; ///< 0 runs until stopped.
    bool reconnects;
    bool is_quiet;
    bool is_verbose;
} LiveRequest;

/// Returns the exit status.
int session_run(const LiveRequest* request);

#endif
