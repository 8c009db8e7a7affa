/// What a virtual microphone needs on any sound server.
#ifndef TACET_MIC_MIC_H
#define TACET_MIC_MIC_H

#include "live/processor.h"
#include "live/server/server.h"
#include "mic/instance.h"

/// The source's name in the server, and the one that people see.
#define MIC_SOURCE "tacet"
#define MIC_LABEL "Tacet"

#define MIC_NO_SUCH_CHANNEL "the microphone has no such --channel"
#define MIC_SOURCE_TAKEN                                                                           \
    "the sound server has a source named '" MIC_SOURCE                                             \
    "' already; is it in the server's configuration?"
#define MIC_SOURCE_REMOVED "something else has removed the source"

enum { MIC_RATE_HZ = 48000 };

typedef struct {
    Settings settings;
    const char* input; ///< NULL for the default.
    unsigned channel;  ///< From 1; 0 mixes them.
    double buffer_ms;  ///< 0 leaves the choice open.
    bool reconnects;   ///< The microphone may be missing at the start.
    bool is_verbose;
} MicRequest;

typedef struct {
    const MicRequest* request;
    Instance* instance;
    Panel* panel;
    Console console;
    Server* server;
    Processor* processor;
    GPtrArray* sources;          ///< All but Tacet's own.
    const Candidate* microphone; ///< Among them, or NULL while it is away.
    char* chosen;                ///< Its name. Once there is one, no other will do.
    bool is_away;
    bool was_found;
    double announced_ms; ///< 0 until the source has been announced.
} Mic;

/// Picks the microphone that the request means, or NULL if it is to be waited for. Returns false,
/// and appends why to `problem`, if there can be none.
bool mic_choose(const MicRequest* request, const GPtrArray* sources, const Candidate** chosen,
                GString* problem);

/// Runs the virtual microphone as the instance's owner, and returns the exit status.
int mic_run(const MicRequest* request, Instance* instance, ConsoleMeters meters);

/// Waits a moment, serving the user, then updates `microphone` and tells them of any change.
/// Returns false if they ask to stop, or the server has gone.
bool mic_wait(Mic* self);

/// Tells the user that programs can choose the source, and what delay it adds, unless they know.
void mic_announce(Mic* self, const char* more_delay);

/// Says why there is no server, and returns EXIT_FAILED.
int mic_refuse_no_server(void);

#endif
