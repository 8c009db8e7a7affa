/// The configuration of PipeWire's filter-chain module.
#ifndef TACET_MIC_CHAIN_H
#define TACET_MIC_CHAIN_H

#include "mic/mic.h"

/// The node that feeds the chain and takes its controls, and the plugin's name within the chain.
#define CHAIN_INPUT MIC_SOURCE ".input"
#define CHAIN_PLUGIN "tacet"

/// Returns the first flag in the settings that the plugin has no port for, or NULL.
const char* chain_unsupported_flag(const Settings* settings);

/// Returns the module's arguments, for the caller to free. The caller links the two inputs, which
/// are averaged. Without the plugin, the chain does nothing more.
char* chain_arguments(const MicRequest* request, bool has_plugin);

/// Returns a file for pipewire.conf.d, for the caller to free. NULL is the default microphone.
char* chain_file(const MicRequest* request, const char* microphone);

#endif
