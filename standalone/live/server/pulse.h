/// The connection to PulseAudio, or to a server that speaks its protocol.
#ifndef TACET_LIVE_SERVER_PULSE_H
#define TACET_LIVE_SERVER_PULSE_H

#include "live/server/libpulse.h"
#include "live/server/server.h"

/// A stream that records.
typedef struct {
    uint32_t number;
    unsigned source;
    char* name; ///< Its `node.name`, or NULL.
} PulseStream;

/// What the server had at one moment.
typedef struct {
    GPtrArray* sources;
    GArray* streams;
    char* default_source;
    bool is_pulseaudio;
    unsigned request; ///< The last call to `refresh` that it answers.
} PulseSnapshot;

/// libpulse's callbacks run on the loop's thread; any other locks the loop to use `context`.
typedef struct {
    Server server;
    pa_threaded_mainloop* loop;
    pa_context* context;
    PulseSnapshot* known;

    // Under the lock.
    PulseSnapshot* arriving;
    PulseSnapshot* arrived;
    unsigned requests;
    bool is_stale; ///< Something has changed since `arriving` was asked for.
} PulseServer;

/// Starts to connect, and may start a server if the user's configuration says so. Returns NULL if
/// that fails at once.
Server* pulse_connect(bool may_start);

/// Tells PulseAudio itself from PipeWire speaking its protocol.
bool pulse_is_pulseaudio(const Server* server);

#endif
