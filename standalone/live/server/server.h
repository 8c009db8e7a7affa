/// A connection to the desktop's sound server, PipeWire or PulseAudio, and the sources that it has.
///
/// Waiting for it serves the console, so a server that hangs cannot hold up the user.
#ifndef TACET_LIVE_SERVER_SERVER_H
#define TACET_LIVE_SERVER_SERVER_H

#include "live/choice.h"
#include "live/console.h"

/// What a recording stream is connected to, when that is not a source's number.
#define SERVER_NO_STREAM G_MAXUINT
#define SERVER_NO_SOURCE (G_MAXUINT - 1)

typedef enum { SERVER_PULSEAUDIO, SERVER_PIPEWIRE } ServerKind;

typedef struct Server Server;

typedef struct {
    ServerKind kind;
    const char* name;
    /// Handles what the server has sent.
    void (*dispatch)(Server* self);
    /// Starts a round trip. Once `is_current`, all that happened before this call is known.
    void (*refresh)(Server* self);
    /// Returns every source, monitors too, with `is_default` on the one that the server names.
    GPtrArray* (*sources)(const Server* self);
    /// Returns the source that feeds the recording stream whose `node.name` this is.
    unsigned (*source_of)(const Server* self, const char* stream);
    void (*close)(Server* self);
} ServerCalls;

struct Server {
    const ServerCalls* calls;
    int descriptor; ///< Can be read when there is something to dispatch.
    bool is_current;
    bool has_changed; ///< For the caller to clear.
    bool is_lost;
};

/// Connects and reads the sources, serving the console, if any, meanwhile. Returns NULL if no
/// server answers, or the user asks to stop.
Server* server_open(Console* console);

/// Waits until `is_current`, as server_open does. Returns false if that does not come in time.
bool server_catch_up(Server* self, Console* console, double seconds);

/// NULL is allowed.
void server_close(Server* self);

/// Returns the sources but the one named `skipped`, which may be NULL. The default among them is
/// the server's if that is a microphone, or else the best microphone; never a monitor.
GPtrArray* server_microphones(const Server* self, const char* skipped);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_close)

#endif
