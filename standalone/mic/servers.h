#ifndef TACET_MIC_SERVERS_H
#define TACET_MIC_SERVERS_H

#include "mic/mic.h"

/// Hosts the LV2 plugin in a filter-chain. Only in a build with HAS_PIPEWIRE.
extern const Server pipewire_server;

/// Runs the live path into a null sink.
extern const Server pulse_server;

#endif
