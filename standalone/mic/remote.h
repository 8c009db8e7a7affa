/// What a second `tacet mic` does to the one that is running. Each call returns the exit status.
#ifndef TACET_MIC_REMOTE_H
#define TACET_MIC_REMOTE_H

#include "mic/mic.h"

typedef enum { BYPASS_ON, BYPASS_OFF, BYPASS_TOGGLE } Bypass;

/// Passes on the request's controls. If it has none, shows the meters and takes keys.
int remote_join(const MicRequest* request, Instance* instance, ConsoleMeters meters);

/// Prints the new state.
int remote_bypass(Instance* instance, Bypass bypass);

/// Returns once it has ended.
int remote_stop(Instance* instance);

/// Tells whether the request sets anything about the sound.
bool remote_has_settings(const MicRequest* request);

#endif
