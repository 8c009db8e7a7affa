/// A PipeWire configuration that hosts the LV2 plugin in a filter-chain, with no `tacet` running.
#ifndef TACET_MIC_CHAIN_H
#define TACET_MIC_CHAIN_H

#include "mic/mic.h"

/// Returns the first flag in the settings that the plugin has no port for, or NULL.
const char* chain_unsupported_flag(const Settings* settings);

/// Returns a file for pipewire.conf.d, for the caller to free. NULL is the default microphone.
char* chain_file(const MicRequest* request, const char* microphone);

#endif
