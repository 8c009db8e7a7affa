// The mono and stereo LADSPA plugins. Ports run: controls, latency, inputs, outputs.
#include "core/core.h"

#include <ladspa.h>

#include <stdlib.h>

// LADSPA has no state and no strings, and so no model of the user's own.
enum { MOST_PORTS = TACET_CONTROL_COUNT + 1 + 2 * TACET_MAX_CHANNELS, FIRST_ID = 8048241 };

typedef struct {
    LADSPA_Descriptor descriptor;
    unsigned channels, control_count;
    Parameter controls[TACET_CONTROL_COUNT];
    LADSPA_PortDescriptor kinds[MOST_PORTS];
    const char* names[MOST_PORTS];
    LADSPA_PortRangeHint hints[MOST_PORTS];
} Description;

typedef struct {
    const Description* description;
    Core core;
    float* ports[MOST_PORTS];
    Parameters seen; ///< What the control ports last held.
} Plugin;

static void cleanup(LADSPA_Handle handle) {
    Plugin* self = handle;
    core_destroy(&self->core);
    free(self);
}

static LADSPA_Handle instantiate(const LADSPA_Descriptor* descriptor, unsigned long rate_hz) {
    Plugin* self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->description = descriptor->ImplementationData;
    self->seen = parameters_default();
    core_init(&self->core, self->description->channels);
    if (core_prepare(&self->core, (double)rate_hz) != TACET_OK) {
        cleanup(self);
        return NULL;
    }
    return self;
}

static void connect_port(LADSPA_Handle handle, unsigned long index, float* buffer) TACET_REALTIME {
    Plugin* self = handle;
    if (index < MOST_PORTS) {
        self->ports[index] = buffer;
    }
}

static void activate(LADSPA_Handle handle) TACET_REALTIME {
    Plugin* self = handle;
    core_reset(&self->core);
}

static void run(LADSPA_Handle handle, unsigned long frames) TACET_REALTIME {
    Plugin* self = handle;
    const Description* description = self->description;
    for (unsigned index = 0; index < description->control_count; ++index) {
        core_follow_port(&self->core, &self->seen, description->controls[index],
                         self->ports[index]);
    }
    float* latency = self->ports[description->control_count];
    float* const* in = self->ports + description->control_count + 1;
    core_process(&self->core, (const float* const*)in, in + description->channels, 0, frames);
    if (latency) {
        *latency = self->core.monitor.meters[TACET_METER_LATENCY];
    }
}

/// A LADSPA default can only be 0, 1, or a quarter mark of the range. Where ours is none of those,
/// the range grows until it is one; values past the true maximum act as that.
static LADSPA_PortRangeHint hint_for(const TacetValueInfo* info) {
    static const int marks[] = {LADSPA_HINT_DEFAULT_MAXIMUM, LADSPA_HINT_DEFAULT_HIGH,
                                LADSPA_HINT_DEFAULT_MIDDLE, LADSPA_HINT_DEFAULT_LOW};
    LADSPA_PortRangeHint hint = {LADSPA_HINT_BOUNDED_BELOW | LADSPA_HINT_BOUNDED_ABOVE,
                                 info->minimum, info->maximum};
    if (info->kind == TACET_TOGGLE) {
        hint.HintDescriptor = LADSPA_HINT_TOGGLED;
    } else if (info->kind == TACET_CHOICE) {
        hint.HintDescriptor |= LADSPA_HINT_INTEGER;
    }
    if (info->initial == 0 || info->initial == 1) {
        hint.HintDescriptor |= info->initial == 0 ? LADSPA_HINT_DEFAULT_0 : LADSPA_HINT_DEFAULT_1;
        return hint;
    }
    for (unsigned mark = 0; mark < 4; ++mark) {
        hint.UpperBound = info->minimum + (info->initial - info->minimum) * 4 / (float)(4 - mark);
        if (hint.UpperBound >= info->maximum || mark == 3) {
            hint.HintDescriptor |= marks[mark];
            break;
        }
    }
    return hint;
}

static void add_port(Description* self, LADSPA_PortDescriptor kind, const char* name,
                     LADSPA_PortRangeHint hint) {
    const unsigned long index = self->descriptor.PortCount++;
    self->kinds[index] = kind;
    self->names[index] = name;
    self->hints[index] = hint;
}

static void add_ports(Description* self) {
    for (unsigned index = 0; index < parameter_count(self->channels); ++index) {
        const Parameter parameter = parameter_at(self->channels, index);
        const TacetValueInfo* info = parameter_info(parameter);
        if (parameter != PARAMETER_OWN_MODEL) {
            self->controls[self->control_count++] = parameter;
            add_port(self, LADSPA_PORT_CONTROL | LADSPA_PORT_INPUT, info->symbol, hint_for(info));
        }
    }
    const TacetValueInfo* latency = tacet_meter_info(TACET_METER_LATENCY);
    add_port(self, LADSPA_PORT_CONTROL | LADSPA_PORT_OUTPUT, latency->symbol, hint_for(latency));
    static const char* const mono[] = {"in", "out", NULL};
    static const char* const stereo[] = {"in_l", "in_r", "out_l", "out_r", NULL};
    for (const char* const* name = self->channels == 1 ? mono : stereo; *name; ++name) {
        const int direction = **name == 'i' ? LADSPA_PORT_INPUT : LADSPA_PORT_OUTPUT;
        add_port(self, LADSPA_PORT_AUDIO | direction, *name, (LADSPA_PortRangeHint){0});
    }
}

static Description descriptions[TACET_MAX_CHANNELS];

__attribute__((constructor)) static void describe(void) {
    for (unsigned index = 0; index < TACET_MAX_CHANNELS; ++index) {
        Description* self = &descriptions[index];
        self->channels = index + 1;
        self->descriptor = (LADSPA_Descriptor){
            .UniqueID = FIRST_ID + index,
            .Label = index == 0 ? "tacet_mono" : "tacet_stereo",
            .Properties = LADSPA_PROPERTY_HARD_RT_CAPABLE,
            // Audacity lists every format together, by name alone.
            .Name = index == 0 ? PLUGIN_MONO_NAME " (LADSPA)" : PLUGIN_STEREO_NAME " (LADSPA)",
            .Maker = PLUGIN_VENDOR,
            .Copyright = "GPL-3.0-or-later",
            .PortDescriptors = self->kinds,
            .PortNames = self->names,
            .PortRangeHints = self->hints,
            .ImplementationData = self,
            .instantiate = instantiate,
            .connect_port = connect_port,
            .activate = activate,
            .run = run,
            .cleanup = cleanup,
        };
        add_ports(self);
    }
}

__attribute__((visibility("default"))) const LADSPA_Descriptor*
ladspa_descriptor(unsigned long index) {
    return index < TACET_MAX_CHANNELS ? &descriptions[index].descriptor : NULL;
}
