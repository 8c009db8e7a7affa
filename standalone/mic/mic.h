/// What a virtual microphone needs on any sound server.
#ifndef TACET_MIC_MIC_H
#define TACET_MIC_MIC_H

#include "live/choice.h"
#include "live/console.h"
#include "mic/instance.h"

/// The source's name in the server, and the one that people see.
#define MIC_SOURCE "tacet"
#define MIC_LABEL "Tacet"

#define MIC_NO_SUCH_CHANNEL "the microphone has no such --channel"

typedef struct {
    Settings settings;
    const char* input; ///< NULL for the default.
    unsigned channel;  ///< From 1; 0 mixes the first two.
    double buffer_ms;  ///< 0 leaves the choice open.
    bool reconnects;   ///< The microphone may be missing at the start.
    bool is_verbose;
} MicRequest;

typedef struct {
    const MicRequest* request;
    Instance instance;
    Console console;
    char* microphone; ///< Its name in the server, once it has been seen.
    bool is_away;
    bool was_found;
} Mic;

typedef struct {
    /// Returns the microphones, or NULL if the server cannot be reached.
    GPtrArray* (*list)(void);
    /// Offers the source until asked to stop, and returns the exit status.
    int (*serve)(Mic* mic);
} Server;

/// Like console_wait.
bool mic_wait(Mic* self, int descriptor);

/// Finds the microphone in a fresh list, or returns NULL, and tells the user when that changes.
/// Once one has been found, no other will do.
const Candidate* mic_find(Mic* self, const GPtrArray* microphones);

/// Tells the user that programs can now choose the source, and what delay that adds to the
/// engine's.
void mic_announce(Mic* self, const char* more_delay);

/// Takes the display down, prints the cause and returns EXIT_FAILED.
int mic_fail(Mic* self, const char* cause);

#endif
