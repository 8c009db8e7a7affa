#include "ports.h"

#include "core/status.h"

#include <string.h>

// Ardour stores automation by index, so a port never moves. A plugin's ports are these, then the
// stereo plugin's own, then the later ones. A new port goes last of all.
static const Port first_ports[] = {
    {PORT_AUDIO_IN, 0},
    {PORT_AUDIO_OUT, 0},
    {PORT_CONTROL, TACET_REDUCTION},
    {PORT_CONTROL, TACET_MODEL},
    {PORT_CONTROL, TACET_GATE},
    {PORT_CONTROL, TACET_ECONOMY},
    {PORT_CONTROL, TACET_LISTEN},
    {PORT_CONTROL, TACET_LEARN},
    {PORT_CONTROL, TACET_USE_PROFILE},
    {PORT_CONTROL, TACET_GUARD},
    {PORT_CONTROL, TACET_FAULT_KIND},
    {PORT_CONTROL, TACET_FAULT_RATE},
    {PORT_CONTROL, TACET_ENABLED},
    {PORT_METER, TACET_METER_LATENCY},
    {PORT_METER, TACET_METER_SNR},
    {PORT_METER, TACET_METER_VOICE},
    {PORT_METER, TACET_METER_ATTENUATION},
    {PORT_METER, TACET_METER_CONNECTIONS},
    {PORT_METER, TACET_METER_REPAIRED},
    {PORT_METER, TACET_METER_UNREPAIRED},
    {PORT_PROFILE, 0},
    {PORT_NOTIFY, 0},
};

static const Port stereo_ports[] = {
    {PORT_AUDIO_IN, 1},
    {PORT_AUDIO_OUT, 1},
    {PORT_CONTROL, TACET_LINK},
};

static const Port later_ports[] = {
    {PORT_CONTROL, TACET_KEEP_MUSIC},
    {PORT_CONTROL, TACET_DEREVERB},
    {PORT_METER, TACET_METER_MUSIC},
    {PORT_CONTROL, PARAMETER_OWN_MODEL},
    {PORT_REQUESTS, 0},
};

enum {
    FIRST_PORTS = sizeof first_ports / sizeof *first_ports,
    STEREO_PORTS = sizeof stereo_ports / sizeof *stereo_ports,
    LATER_PORTS = sizeof later_ports / sizeof *later_ports,
};

_Static_assert(FIRST_PORTS + STEREO_PORTS + LATER_PORTS ==
                   4 + PARAMETER_COUNT + TACET_METER_COUNT + 3,
               "every parameter and meter has a port");

static const char* const profile_statuses[] = {"none", "learning", "held", "too short", NULL};

static const TacetValueInfo profile_info = {
    .symbol = "profile",
    .label = "Noise profile",
    .unit = "",
    .help = PROFILE_STATUS_HELP,
    .kind = TACET_CHOICE,
    .maximum = PROFILE_TOO_SHORT,
    .choices = profile_statuses,
};

const char* plugin_uri(unsigned channels) {
    return channels == 1 ? MONO_URI : STEREO_URI;
}

unsigned plugin_channels(const char* uri) {
    if (strcmp(uri, MONO_URI) == 0) {
        return 1;
    }
    return strcmp(uri, STEREO_URI) == 0 ? 2 : 0;
}

static uint32_t first_later_port(unsigned channels) {
    return FIRST_PORTS + (channels == 2 ? STEREO_PORTS : 0);
}

uint32_t port_count(unsigned channels) {
    return first_later_port(channels) + LATER_PORTS;
}

Port port_at(unsigned channels, uint32_t index) {
    if (index < first_later_port(channels)) {
        return index < FIRST_PORTS ? first_ports[index] : stereo_ports[index - FIRST_PORTS];
    }
    return later_ports[index - first_later_port(channels)];
}

uint32_t port_index(unsigned channels, PortRole role, unsigned id) {
    uint32_t index = 0;
    for (; index < port_count(channels); ++index) {
        const Port port = port_at(channels, index);
        if (port.role == role && port.id == id) {
            break;
        }
    }
    return index;
}

bool port_is_later(unsigned channels, uint32_t index) {
    return index >= first_later_port(channels);
}

const TacetValueInfo* port_info(Port port) {
    switch (port.role) {
    case PORT_CONTROL:
        return parameter_info(port.id);
    case PORT_METER:
        return tacet_meter_info((TacetMeter)port.id);
    case PORT_PROFILE:
        return &profile_info;
    default:
        return NULL;
    }
}
