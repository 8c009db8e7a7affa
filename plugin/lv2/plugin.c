// The mono and stereo LV2 plugins: ports in, the core, ports out.
#include "notifier.h"
#include "ports.h"
#include "state.h"
#include "worker.h"

#include <lv2/atom/util.h>
#include <lv2/core/lv2_util.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    const float* in[TACET_MAX_CHANNELS];
    float* out[TACET_MAX_CHANNELS];
    const float* controls[PARAMETER_COUNT];
    float* meters[TACET_METER_COUNT];
    float* profile;
    const LV2_Atom_Sequence* requests;
    LV2_Atom_Sequence* notify;
} Buffers;

typedef struct {
    Core core;
    Buffers buffers;
    Parameters seen; ///< What the control ports last held.
    Urids urids;
    Notifier notifier;
    Worker worker;
    LV2_Log_Logger logger;
} Plugin;

static void cleanup(LV2_Handle handle) {
    Plugin* self = handle;
    worker_stop(&self->worker);
    core_destroy(&self->core);
    free(self);
}

static LV2_Handle instantiate(const LV2_Descriptor* descriptor, double rate_hz, const char* bundle,
                              const LV2_Feature* const* features) {
    (void)bundle;
    Plugin* self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    LV2_URID_Map* map = lv2_features_data(features, LV2_URID__map);
    lv2_log_logger_init(&self->logger, map, lv2_features_data(features, LV2_LOG__log));
    core_init(&self->core, plugin_channels(descriptor->URI));
    const TacetStatus status = core_prepare(&self->core, rate_hz);
    if (status != TACET_OK) {
        lv2_log_error(&self->logger, "Tacet cannot start at %g Hz: %s\n", rate_hz,
                      tacet_status_text(status));
        cleanup(self);
        return NULL;
    }
    self->seen = parameters_default();
    self->urids = urids_map(map);
    if (map) {
        self->core.monitor.watched = true;
        worker_start(&self->worker, &self->core, &self->logger);
    }
    return self;
}

static void connect_port(LV2_Handle handle, uint32_t index, void* buffer) TACET_REALTIME {
    Plugin* self = handle;
    if (index >= port_count(self->core.channels)) {
        return;
    }
    const Port port = port_at(self->core.channels, index);
    switch (port.role) {
    case PORT_AUDIO_IN:
        self->buffers.in[port.id] = buffer;
        break;
    case PORT_AUDIO_OUT:
        self->buffers.out[port.id] = buffer;
        break;
    case PORT_CONTROL:
        self->buffers.controls[port.id] = buffer;
        break;
    case PORT_METER:
        self->buffers.meters[port.id] = buffer;
        break;
    case PORT_PROFILE:
        self->buffers.profile = buffer;
        break;
    case PORT_REQUESTS:
        self->buffers.requests = buffer;
        break;
    case PORT_NOTIFY:
        self->buffers.notify = buffer;
        break;
    }
}

// Ardour calls this on the audio thread.
static void activate(LV2_Handle handle) TACET_REALTIME {
    Plugin* self = handle;
    core_reset(&self->core);
}

static void read_controls(Plugin* self) {
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        core_follow_port(&self->core, &self->seen, parameter, self->buffers.controls[parameter]);
    }
}

static void read_requests(Plugin* self) {
    const Urids* urids = &self->urids;
    const LV2_Atom_Sequence* port = self->buffers.requests;
    if (!urids->set || !port || port->atom.size < sizeof port->body ||
        port->atom.type != urids->forge.Sequence) {
        return;
    }
    LV2_ATOM_SEQUENCE_FOREACH(port, event) {
        const LV2_Atom_Object* object = (const LV2_Atom_Object*)&event->body;
        if (event->body.type == urids->forge.Object && event->body.size >= sizeof object->body) {
            const char* path = read_model_set(urids, object);
            if (path) {
                worker_request(&self->worker, path);
            }
            self->notifier.model_is_due |= object->body.otype == urids->get;
        }
    }
}

static void write_meters(const Plugin* self) {
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        if (self->buffers.meters[meter]) {
            *self->buffers.meters[meter] = self->core.monitor.meters[meter];
        }
    }
    if (self->buffers.profile) {
        *self->buffers.profile = (float)learner_status(&self->core.learner);
    }
}

static void run(LV2_Handle handle, uint32_t frames) TACET_REALTIME {
    Plugin* self = handle;
    read_controls(self);
    read_requests(self);
    worker_run(&self->worker);
    core_process(&self->core, self->buffers.in, self->buffers.out, 0, frames);
    write_meters(self);
    notifier_run(&self->notifier, &self->urids, &self->core, self->buffers.notify);
}

static LV2_State_Status save(LV2_Handle handle, LV2_State_Store_Function store,
                             LV2_State_Handle host, uint32_t flags,
                             const LV2_Feature* const* features) {
    (void)flags;
    (void)features;
    Plugin* self = handle;
    return lv2_state_store(&self->core, &self->urids, store, host);
}

static LV2_State_Status restore(LV2_Handle handle, LV2_State_Retrieve_Function retrieve,
                                LV2_State_Handle host, uint32_t flags,
                                const LV2_Feature* const* features) {
    (void)flags;
    (void)features;
    Plugin* self = handle;
    lv2_state_restore(&self->core, &self->urids, &self->logger, retrieve, host);
    return LV2_STATE_SUCCESS;
}

static const void* extension_data(const char* uri) {
    static const LV2_State_Interface state = {save, restore};
    return strcmp(uri, LV2_STATE__interface) == 0 ? &state : NULL;
}

LV2_SYMBOL_EXPORT const LV2_Descriptor* lv2_descriptor(uint32_t index) {
    static const LV2_Descriptor descriptors[] = {
        {MONO_URI, instantiate, connect_port, activate, run, NULL, cleanup, extension_data},
        {STEREO_URI, instantiate, connect_port, activate, run, NULL, cleanup, extension_data},
    };
    return index < 2 ? &descriptors[index] : NULL;
}
