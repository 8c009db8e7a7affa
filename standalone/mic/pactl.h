/// Asks and tells PulseAudio things, through its own pactl.
#ifndef TACET_MIC_PACTL_H
#define TACET_MIC_PACTL_H

#include "mic/mic.h"

#include <limits.h>

/// The null sink behind the source.
#define PACTL_SINK MIC_SOURCE "_sink"
#define PACTL_NO_SOURCE UINT_MAX

/// Tells whether the server is PulseAudio itself, and not PipeWire speaking its protocol.
bool pactl_is_pulseaudio(void);

/// Returns the sources but Tacet's own, under the server's numbers, or NULL if there is no server.
/// `*own` gets the number of Tacet's, or PACTL_NO_SOURCE.
GPtrArray* pactl_sources(unsigned* own);

/// Tells whether a program is recording from that source.
bool pactl_is_recorded(unsigned source);

/// Loads the null sink and the source.
bool pactl_load(void);

/// Unloads whatever pactl_load has left in the server, in this run or another.
void pactl_unload(void);

#endif
