// Joins the editor to a VST3 host, whose run loop drives it.
#include "plugin.h"

#include "core/host_values.h"
#include "ui/core_editor.h"

#include <stdlib.h>

typedef struct {
    const struct v3_plugin_view* view;
    const struct v3_plugin_view_content_scale* scaling;
    const struct v3_timer_handler* timer;
    atomic_uint references;
    Plugin* plugin;
    struct v3_plugin_frame** frame;
    struct v3_run_loop** run_loop; ///< Held while the editor is open.
    CoreEditor window;
} View;

static View* view_of(void* interface) {
    return OWNER(View, view, interface);
}

static void write_control(void* handle, Parameter parameter, float value) {
    Plugin* plugin = handle;
    plugin->shown.values[parameter] = value;
    core_edit(&plugin->core, parameter,
              value); // A stopped host would not pass it on before a save.
    if (plugin->handler) {
        (*plugin->handler)
            ->perform_edit(plugin->handler, host_id(parameter), to_normalised(parameter, value));
    }
}

static void touch_control(void* handle, Parameter parameter, bool grabbed) {
    struct v3_component_handler** handler = ((Plugin*)handle)->handler;
    if (handler) {
        (grabbed ? (*handler)->begin_edit : (*handler)->end_edit)(handler, host_id(parameter));
    }
}

static void load_model(void* handle, const char* path) {
    Plugin* plugin = handle;
    TacetTextError error; // The window has it from the core's status.
    core_load_model(&plugin->core, path, &error);
}

static v3_result V3_API removed(void* interface) {
    View* self = view_of(interface);
    struct v3_run_loop** run_loop = self->run_loop;
    self->run_loop = NULL;
    core_editor_close(&self->window);
    if (run_loop) {
        (*run_loop)->unregister_timer(run_loop, (v3_timer_handler**)&self->timer);
        (*run_loop)->unref(run_loop);
    }
    return V3_OK;
}

static uint32_t V3_API view_ref(void* interface) {
    return ++view_of(interface)->references;
}

static uint32_t V3_API view_unref(void* interface) {
    View* self = view_of(interface);
    const uint32_t left = --self->references;
    if (left == 0) {
        self->references = 2; // The run loop may let go of the timer once more.
        removed(interface);
        plugin_unref(self->plugin);
        free(self);
    }
    return left;
}

static v3_result V3_API view_query(void* interface, const v3_tuid iid, void** out) {
    View* self = view_of(interface);
    if (v3_tuid_match(iid, v3_funknown_iid) || v3_tuid_match(iid, v3_plugin_view_iid)) {
        *out = &self->view;
    } else if (v3_tuid_match(iid, v3_plugin_view_content_scale_iid)) {
        *out = &self->scaling;
    } else if (v3_tuid_match(iid, v3_timer_handler_iid)) {
        *out = &self->timer;
    } else {
        *out = NULL;
        return V3_NO_INTERFACE;
    }
    view_ref(interface);
    return V3_OK;
}

DEFINE_UNKNOWN(View, scaling, view_query, view_ref, view_unref)
DEFINE_UNKNOWN(View, timer, view_query, view_ref, view_unref)

static void V3_API on_timer(void* interface) {
    View* self = OWNER(View, timer, interface);
    core_editor_idle(&self->window, &self->plugin->shown);
    plugin_report_changes(self->plugin);
}

static v3_result V3_API is_platform_type_supported(void* interface, const char* type) {
    (void)interface;
    return type && strcmp(type, V3_VIEW_PLATFORM_TYPE_X11) == 0 ? V3_TRUE : V3_FALSE;
}

static v3_result V3_API attached(void* interface, void* parent, const char* type) {
    View* self = view_of(interface);
    removed(interface);
    if (is_platform_type_supported(interface, type) != V3_TRUE || !self->frame ||
        (*self->frame)->query_interface(self->frame, v3_run_loop_iid, (void**)&self->run_loop) !=
            V3_OK) {
        return V3_FALSE;
    }
    const PanelHost host = {self->plugin, write_control, touch_control, load_model};
    if (!core_editor_open(&self->window, (uintptr_t)parent, host) ||
        (*self->run_loop)
                ->register_timer(self->run_loop, (v3_timer_handler**)&self->timer,
                                 EDITOR_IDLE_MS) != V3_OK) {
        removed(interface);
        return V3_FALSE;
    }
    return V3_OK;
}

// The editor has the wheel and the keys from the window system itself.
static v3_result V3_API on_wheel(void* interface, float distance) {
    (void)interface;
    (void)distance;
    return V3_FALSE;
}

static v3_result V3_API on_key(void* interface, int16_t character, int16_t code, int16_t keys) {
    (void)interface;
    (void)character;
    (void)code;
    (void)keys;
    return V3_FALSE;
}

static v3_result V3_API on_focus(void* interface, v3_bool focused) {
    (void)interface;
    (void)focused;
    return V3_OK;
}

static v3_result V3_API get_size(void* interface, struct v3_view_rect* rect) {
    const EditorSize size = editor_size(view_of(interface)->window.scale);
    *rect = (struct v3_view_rect){0, 0, size.width, size.height};
    return V3_OK;
}

static v3_result V3_API on_size(void* interface, struct v3_view_rect* rect) {
    (void)interface;
    (void)rect;
    return V3_OK;
}

static v3_result V3_API can_resize(void* interface) {
    (void)interface;
    return V3_FALSE;
}

static v3_result V3_API set_frame(void* interface, struct v3_plugin_frame** frame) {
    view_of(interface)->frame = frame;
    return V3_OK;
}

static v3_result V3_API set_scale(void* interface, float scale) {
    View* self = OWNER(View, scaling, interface);
    struct v3_view_rect rect;
    core_editor_set_scale(&self->window, (double)scale);
    get_size(&self->view, &rect);
    if (self->window.editor && self->frame) {
        (*self->frame)->resize_view(self->frame, (struct v3_plugin_view**)&self->view, &rect);
    }
    return V3_OK;
}

struct v3_plugin_view** view_new(Plugin* plugin) {
    static const struct v3_plugin_view view = {
        .query_interface = view_query,
        .ref = view_ref,
        .unref = view_unref,
        .is_platform_type_supported = is_platform_type_supported,
        .attached = attached,
        .removed = removed,
        .on_wheel = on_wheel,
        .on_key_down = on_key,
        .on_key_up = on_key,
        .get_size = get_size,
        .on_size = on_size,
        .on_focus = on_focus,
        .set_frame = set_frame,
        .can_resize = can_resize,
        .check_size_constraint = get_size,
    };
    static const struct v3_plugin_view_content_scale scaling = {
        UNKNOWN_OF(scaling), .set_content_scale_factor = set_scale};
    static const struct v3_timer_handler timer = {UNKNOWN_OF(timer), .on_timer = on_timer};
    View* self = malloc(sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (View){&view, &scaling, &timer, 1, plugin, .window.core = &plugin->core};
    plugin_ref(plugin);
    return (struct v3_plugin_view**)&self->view;
}
