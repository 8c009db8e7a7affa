/// One run of `tacet live`, from finding the devices to finishing the recording.
#ifndef TACET_LIVE_SESSION_H
#define TACET_LIVE_SESSION_H

#include "live/recorder.h"
#include "live/stream.h"

typedef struct {
    StreamSetup stream;
    Recording recording;
    bool reconnects;
    bool is_quiet;
} LiveRequest;

/// Returns the exit status.
int session_run(const LiveRequest* request);

#endif
