#include "format.h"

#include "support/unit.h"

#include <ladspa.h>
#include <string.h>

typedef struct {
    const LADSPA_Descriptor* descriptor;
    LADSPA_Handle handle;
    unsigned channels;
    float values[32];
} Host;

static unsigned long port_named(const Host* self, const char* name) {
    unsigned long port = 0;
    while (port < self->descriptor->PortCount &&
           strcmp(self->descriptor->PortNames[port], name) != 0) {
        ++port;
    }
    assert_true(port < self->descriptor->PortCount);
    return port;
}

static float default_of(LADSPA_PortRangeHint hint) {
    const int kind = hint.HintDescriptor & LADSPA_HINT_DEFAULT_MASK;
    if (kind >= LADSPA_HINT_DEFAULT_MINIMUM && kind <= LADSPA_HINT_DEFAULT_MAXIMUM) {
        const int quarters = kind / LADSPA_HINT_DEFAULT_MINIMUM - 1;
        return hint.LowerBound + (hint.UpperBound - hint.LowerBound) * (float)quarters / 4;
    }
    return kind == LADSPA_HINT_DEFAULT_1 ? 1 : 0;
}

static bool start(Host* self, double rate_hz) {
    self->handle = self->descriptor->instantiate(self->descriptor, (unsigned long)rate_hz);
    for (unsigned long port = 0; self->handle && port < self->descriptor->PortCount; ++port) {
        self->descriptor->connect_port(self->handle, port, &self->values[port]);
    }
    if (self->handle) {
        self->descriptor->activate(self->handle);
    }
    return self->handle != NULL;
}

static void* open_plugin(unsigned channels, double rate_hz) {
    LADSPA_Descriptor_Function entry = NULL;
    *(void**)&entry = format_symbol(LADSPA_MODULE, "ladspa_descriptor");
    Host* self = g_new0(Host, 1);
    self->descriptor = entry(channels - 1);
    self->channels = channels;
    assert_string_equal(self->descriptor->Label, channels == 1 ? "tacet_mono" : "tacet_stereo");
    assert_null(entry(2));
    for (unsigned long port = 0; port < self->descriptor->PortCount; ++port) {
        self->values[port] = default_of(self->descriptor->PortRangeHints[port]);
    }
    if (!start(self, rate_hz)) {
        g_free(self);
        return NULL;
    }
    return self;
}

static void close_plugin(void* handle) {
    Host* self = handle;
    self->descriptor->cleanup(self->handle);
    g_free(self);
}

static void restart(void* handle, double rate_hz) {
    Host* self = handle;
    self->descriptor->cleanup(self->handle);
    assert_true(start(self, rate_hz));
}

static void run(Host* self, float** in, float** out, uint32_t from, uint32_t to) {
    const unsigned long first = self->descriptor->PortCount - 2 * self->channels;
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        self->descriptor->connect_port(self->handle, first + channel, in[channel] + from);
        self->descriptor->connect_port(self->handle, first + self->channels + channel,
                                       out[channel] + from);
    }
    self->descriptor->run(self->handle, to - from);
}

static void process(void* handle, float** in, float** out, uint32_t frames, const Change* change) {
    Host* self = handle;
    if (change) {
        run(self, in, out, 0, change->frame);
        self->values[port_named(self, tacet_control_info(change->control)->symbol)] = change->value;
    }
    run(self, in, out, change ? change->frame : 0, frames);
}

static size_t latency(void* handle) {
    Host* self = handle;
    self->descriptor->run(self->handle, 0);
    return (size_t)self->values[port_named(self, "latency")];
}

static bool list(void* handle, uint32_t index, Listing* listing) {
    const Host* self = handle;
    const LADSPA_PortRangeHint hint = self->descriptor->PortRangeHints[index];
    *listing = (Listing){index,
                         "",
                         (double)hint.LowerBound,
                         (double)hint.UpperBound,
                         (double)default_of(hint),
                         (double)self->values[index]};
    g_strlcpy(listing->name, self->descriptor->PortNames[index], sizeof listing->name);
    return self->descriptor->PortDescriptors[index] == (LADSPA_PORT_CONTROL | LADSPA_PORT_INPUT);
}

const Format ladspa_format = {"LADSPA", open_plugin, close_plugin, restart, process, latency, list};
