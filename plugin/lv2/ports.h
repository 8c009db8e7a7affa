/// The LV2 plugins' URIs and ports: all that the plugin, its window and its Turtle have in common.
#ifndef TACET_LV2_PORTS_H
#define TACET_LV2_PORTS_H

#include "core/parameters.h"

#include <stdint.h>

#define MONO_URI "urn:tacet:mono"
#define STEREO_URI "urn:tacet:stereo"
#define WINDOW_URI "urn:tacet:window"

/// State: the noise profiles, and the user's model with the path that it came from. A preset says
/// `keepProfile`, because hosts load presets as state, and trying one must not cost the user
/// either.
#define STATE_PROFILE_URI "urn:tacet:state#profile"
#define STATE_MODEL_URI "urn:tacet:state#model"
#define STATE_MODEL_PATH_URI "urn:tacet:state#modelPath"
#define STATE_KEEP_PROFILE_URI "urn:tacet:state#keepProfile"

/// The property that loads a model file. The plugin's own patch:Set of it also has the message.
#define MODEL_FILE_URI "urn:tacet:modelFile"
#define MODEL_MESSAGE_URI MODEL_FILE_URI "#message"

/// The `notify` port sends objects of this type. Each curve is a vector of floats: its
/// frequencies in hertz, then as many power densities in dB. The peaks are a vector of two.
#define SPECTRUM_URI "urn:tacet:spectrum"
#define SPECTRUM_CURVE_URIS                                                                        \
    { SPECTRUM_URI "#input", SPECTRUM_URI "#output", SPECTRUM_URI "#profile" }
#define SPECTRUM_PEAKS_URI SPECTRUM_URI "#peaks"

enum { NOTIFY_BYTES = 4096 };

typedef enum {
    PORT_AUDIO_IN,
    PORT_AUDIO_OUT,
    PORT_CONTROL,
    PORT_METER,
    PORT_PROFILE,
    PORT_NOTIFY,
    PORT_REQUESTS,
} PortRole;

typedef struct {
    PortRole role;
    unsigned id; ///< The channel, Parameter or TacetMeter.
} Port;

const char* plugin_uri(unsigned channels);

/// Returns the channels of the plugin with this URI, or 0 if it is not one of ours.
unsigned plugin_channels(const char* uri);

uint32_t port_count(unsigned channels);

/// Each plugin has its own order. `index` is below port_count().
Port port_at(unsigned channels, uint32_t index);

/// Returns port_count() if the plugin has no such port.
uint32_t port_index(unsigned channels, PortRole role, unsigned id);

/// Tells whether a port came after the first release, so that a host may leave it unconnected.
bool port_is_later(unsigned channels, uint32_t index);

/// Describes a port that carries one number; NULL for the others.
const TacetValueInfo* port_info(Port port);

#endif
