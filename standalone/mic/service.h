/// The systemd user service that runs `tacet mic` at every login.
#ifndef TACET_MIC_SERVICE_H
#define TACET_MIC_SERVICE_H

#include "mic/mic.h"

/// Installs and starts it. NULL is the default microphone. Returns the exit status.
int service_install(const MicRequest* request, const char* microphone);

/// Stops and removes it. Returns the exit status.
int service_uninstall(void);

#endif
