/// The plugins' URIs and ports: all that the plugin, its window and its Turtle have in common.
#ifndef TACET_PLUGIN_PORTS_H
#define TACET_PLUGIN_PORTS_H

#include <tacet/controls.h>

#include <stdint.h>

#define MONO_URI "urn:tacet:mono"
#define STEREO_URI "urn:tacet:stereo"
#define WINDOW_URI "urn:tacet:window"

/// State: the noise profiles. A preset says `keepProfile`, because hosts load presets
/// as state, and trying one must not cost the user a profile.
#define STATE_PROFILE_URI "urn:tacet:state#profile"
#define STATE_KEEP_PROFILE_URI "urn:tacet:state#keepProfile"

/// The `notify` port sends objects of this type. Each curve is a vector of floats: its
/// frequencies in hertz, then as many power densities in dB.
#define SPECTRUM_URI "urn:tacet:spectrum"
#define SPECTRUM_CURVE_URIS                                                                        \
    { SPECTRUM_URI "#input", SPECTRUM_URI "#output", SPECTRUM_URI "#profile" }

enum { CURVE_MAX_POINTS = 128, NOTIFY_BYTES = 4096 };

typedef enum { CURVE_INPUT, CURVE_OUTPUT, CURVE_PROFILE, CURVE_COUNT } CurveKind;

/// The values of the `profile` port.
typedef enum { PROFILE_NONE, PROFILE_LEARNING, PROFILE_HELD, PROFILE_TOO_SHORT } ProfileStatus;

typedef enum {
    PORT_AUDIO_IN,
    PORT_AUDIO_OUT,
    PORT_CONTROL,
    PORT_METER,
    PORT_PROFILE,
    PORT_NOTIFY,
} PortRole;

typedef struct {
    PortRole role;
    unsigned id; ///< The channel, TacetControl or TacetMeter.
} Port;

/// The steps in which hosts and the window offer `fault_rate`; the port takes any value.
enum { FAULT_STEP_COUNT = 16 };
extern const float fault_steps[FAULT_STEP_COUNT];

const char* plugin_uri(unsigned channels);

/// Returns the channels of the plugin with this URI, or 0 if it is not one of ours.
unsigned plugin_channels(const char* uri);

uint32_t port_count(unsigned channels);

/// Each plugin has its own order. `index` is below port_count().
Port port_at(unsigned channels, uint32_t index);

/// Returns port_count() if the plugin has no such port.
uint32_t port_index(unsigned channels, PortRole role, unsigned id);

/// Describes a port that carries one number; NULL for the others.
const TacetValueInfo* port_info(Port port);

#endif
