// The plugin's life, buses and state.
#include "plugin.h"

#include "core/state.h"

#include <stdlib.h>
#include <string.h>

v3_result plugin_query(Plugin* self, const v3_tuid iid, void** out) {
    const struct {
        const uint8_t* iid;
        void* interface;
    } interfaces[] = {
        {v3_funknown_iid, &self->component},
        {v3_plugin_base_iid, &self->component},
        {v3_component_iid, &self->component},
        {v3_audio_processor_iid, &self->processor},
        {v3_process_context_requirements_iid, &self->requirements},
        {v3_edit_controller_iid, &self->controller},
    };
    for (size_t index = 0; index < sizeof interfaces / sizeof *interfaces; ++index) {
        if (v3_tuid_match(iid, interfaces[index].iid)) {
            *out = interfaces[index].interface;
            plugin_ref(self);
            return V3_OK;
        }
    }
    *out = NULL;
    return V3_NO_INTERFACE;
}

uint32_t plugin_ref(Plugin* self) {
    return ++self->references;
}

uint32_t plugin_unref(Plugin* self) {
    const uint32_t left = --self->references;
    if (left == 0) {
        core_destroy(&self->core);
        free(self);
    }
    return left;
}

DEFINE_PLUGIN_UNKNOWN(component)

static Plugin* plugin_of(void* interface) {
    return OWNER(Plugin, component, interface);
}

static v3_result V3_API initialize(void* interface, struct v3_funknown** context) {
    struct v3_host_application** host = NULL;
    v3_str_128 name = {0};
    if (context &&
        (*context)->query_interface(context, v3_host_application_iid, (void**)&host) == V3_OK) {
        (*host)->get_name(host, name);
        (*host)->unref(host);
    }
    const Words words = narrow(name);
    plugin_of(interface)->host_is_ardour =
        strstr(words.text, "Ardour") || strstr(words.text, "Mixbus");
    return V3_OK;
}

static v3_result V3_API terminate(void* interface) {
    return controller_functions.set_component_handler(&plugin_of(interface)->controller, NULL);
}

static v3_result V3_API get_controller_class_id(void* interface, v3_tuid id) {
    (void)interface;
    memset(id, 0, sizeof(v3_tuid));
    return V3_NOT_IMPLEMENTED;
}

static v3_result V3_API set_io_mode(void* interface, int32_t mode) {
    (void)interface;
    (void)mode;
    return V3_NOT_IMPLEMENTED;
}

static int32_t V3_API get_bus_count(void* interface, int32_t media, int32_t direction) {
    (void)interface;
    (void)direction;
    return media == V3_AUDIO;
}

static v3_result V3_API activate_bus(void* interface, int32_t media, int32_t direction,
                                     int32_t index, v3_bool on) {
    (void)on;
    return index >= 0 && index < get_bus_count(interface, media, direction) ? V3_OK
                                                                            : V3_INVALID_ARG;
}

static v3_result V3_API get_bus_info(void* interface, int32_t media, int32_t direction,
                                     int32_t index, struct v3_bus_info* info) {
    if (media != V3_AUDIO || index != 0) {
        return V3_INVALID_ARG;
    }
    *info = (struct v3_bus_info){media, direction, (int32_t)plugin_of(interface)->core.channels,
                                 .bus_type = V3_MAIN, .flags = V3_DEFAULT_ACTIVE};
    widen(info->bus_name, 128, direction == V3_INPUT ? "Input" : "Output");
    return V3_OK;
}

static v3_result V3_API get_routing_info(void* interface, struct v3_routing_info* in,
                                         struct v3_routing_info* out) {
    (void)interface;
    *out = *in;
    return in->media_type == V3_AUDIO ? V3_OK : V3_FALSE;
}

static v3_result V3_API set_active(void* interface, v3_bool on) {
    Core* core = &plugin_of(interface)->core;
    if (on && core->builtin) {
        core_reset(core);
    }
    return V3_OK;
}

static int64_t read_bytes(const void* handle, void* bytes, size_t size) {
    struct v3_bstream** stream = (struct v3_bstream**)handle;
    int32_t count = 0;
    (*stream)->read(stream, bytes, (int32_t)size, &count);
    return count;
}

static int64_t write_bytes(const void* handle, void* bytes, size_t size) {
    struct v3_bstream** stream = (struct v3_bstream**)handle;
    int32_t count = 0;
    (*stream)->write(stream, bytes, (int32_t)size, &count);
    return count;
}

static v3_result V3_API set_state(void* interface, struct v3_bstream** stream) {
    Plugin* self = plugin_of(interface);
    if (!stream || !state_load(&self->core, read_bytes, stream)) {
        return V3_INVALID_ARG;
    }
    self->shown = core_parameters(&self->core);
    plugin_report_changes(self);
    return V3_OK;
}

static v3_result V3_API get_state(void* interface, struct v3_bstream** stream) {
    return stream && state_save(&plugin_of(interface)->core, write_bytes, stream) ? V3_OK
                                                                                  : V3_INTERNAL_ERR;
}

static const struct v3_component component_functions = {
    UNKNOWN_OF(component),        .initialize = initialize,
    .terminate = terminate,       .get_controller_class_id = get_controller_class_id,
    .set_io_mode = set_io_mode,   .get_bus_count = get_bus_count,
    .get_bus_info = get_bus_info, .get_routing_info = get_routing_info,
    .activate_bus = activate_bus, .set_active = set_active,
    .set_state = set_state,       .get_state = get_state,
};

Plugin* plugin_new(unsigned channels) {
    Plugin* self = calloc(1, sizeof *self);
    if (self) {
        self->component = &component_functions;
        self->processor = &processor_functions;
        self->requirements = &requirements_functions;
        self->controller = &controller_functions;
        self->references = 1;
        self->shown = parameters_default();
        core_init(&self->core, channels);
    }
    return self;
}
