/// The source on each sound server. Each call offers it until the user asks to stop, and then
/// returns NULL, or until it fails, and then returns why.
#ifndef TACET_MIC_SOURCES_H
#define TACET_MIC_SOURCES_H

#include "mic/mic.h"

/// A node of Tacet's own. Only in a build with HAS_PIPEWIRE.
const char* pipewire_offer(Mic* mic);

/// A pipe source, which no program can play into.
const char* pulse_offer(Mic* mic);

#endif
