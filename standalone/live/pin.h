/// Keeps `tacet live` to the microphone that it started with, when a sound server is in between.
///
/// A server moves a stream when its source goes or the default changes, even to the speakers'
/// monitor, and ALSA can neither forbid that nor see it. So the stream gets a name, the server is
/// asked what feeds it, and audio counts only once a later answer has been the right one.
#ifndef TACET_LIVE_PIN_H
#define TACET_LIVE_PIN_H

#include "live/server/server.h"

typedef enum {
    PIN_UNKNOWN,
    PIN_HELD,  ///< All that came before the last pin_ask is from the right source.
    PIN_MOVED, ///< The stream is elsewhere, and a new one would be right.
    PIN_LOST,  ///< `problem` says why.
} PinState;

/// Starts as all zeros.
typedef struct {
    Server* server;
    bool is_served; ///< A server has been seen to carry the audio.
    char* source;   ///< NULL until one is chosen.
    char* label;
    char* problem;
    unsigned streams;

    // Of the latest stream.
    char* stream;
    unsigned number; ///< Its source's, once that has been the right one.
    bool was_steered;
    bool has_asked;
    bool is_direct; ///< No server carries it.
} Pin;

/// Tells whether a new stream could have the right source. If not, `problem` says why.
bool pin_is_available(Pin* self, Console* console);

/// Returns the environment for the process that opens a new stream, for the caller to free.
char** pin_begin_stream(Pin* self);

/// Asks what feeds the stream, which must have brought audio. May first have to connect.
void pin_ask(Pin* self, Console* console);

/// Tells whether the last pin_ask is still unanswered.
bool pin_is_asking(const Pin* self);

/// Takes in what the server has said.
PinState pin_check(Pin* self);

/// Returns a descriptor that can be read when the server has said something, or -1.
int pin_descriptor(const Pin* self);

void pin_clear(Pin* self);

#endif
