/// Turns what the user asked for into devices and a format that they accept.
#ifndef TACET_LIVE_ROUTE_H
#define TACET_LIVE_ROUTE_H

#include "live/backend.h"

enum { ROUTE_NAME_BYTES = 256, ROUTE_MAX_CHANNEL = 64, ROUTE_MAX_BUFFER_MS = 500 };

/// Zero and NULL leave the choice open.
typedef struct {
    const char* input;
    const char* output;
    bool needs_playback;
    unsigned rate_hz;
    bool may_resample; ///< Another rate will do if the input lacks `rate_hz`.
    unsigned channels;
    unsigned first_channel; ///< From 0.
    bool mixes;             ///< No channel was named, so a sound server's first two are mixed.
    double buffer_ms;
} RouteRequest;

typedef struct {
    PaDeviceIndex index;
    bool is_card; ///< A sound card, with no server or plugin in between.
    char name[ROUTE_NAME_BYTES];
    char identity[ROUTE_NAME_BYTES];
} RouteEnd;

/// A plain value. Without playback, `outputs` is 0.
typedef struct {
    RouteEnd input;
    RouteEnd output;
    unsigned outputs;
    unsigned rate_hz;
    PaHostApiTypeId host;
} Route;

typedef enum {
    ROUTE_FOUND,
    ROUTE_ABSENT, ///< Waiting may help.
    ROUTE_REFUSED,
} RouteResult;

/// Finds a route, or appends the cause to `problem`. If `*route` has been found before, only the
/// same devices at the same rate will do.
RouteResult route_find(const Backend* backend, const RouteRequest* request, Route* route,
                       GString* problem);

/// Tells whether the stream has only sound cards at its ends, and no server to wait for.
bool route_is_direct(const Route* route, bool plays);

/// Tells whether a sound server or another ALSA plugin stands before the input.
bool route_is_served(const Route* route);

/// Returns how many channels the stream captures.
int route_input_channels(const Backend* backend, const RouteRequest* request, const Route* route);

/// Describes the two ends to PortAudio. Without playback there is no hurry, so the buffer is long.
void route_parameters(const Backend* backend, const RouteRequest* request, const Route* route,
                      bool plays, PaStreamParameters* input, PaStreamParameters* output);

#endif
