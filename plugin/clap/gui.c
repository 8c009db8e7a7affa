// Joins the editor to a CLAP host, whose timer drives it.
#include "plugin.h"

#include <string.h>

static void announce_edit(Plugin* self) {
    const clap_host_params_t* params = host_extension(self, CLAP_EXT_PARAMS);
    self->edited = true;
    if (params) {
        params->request_flush(self->host);
    }
}

static void write_control(void* handle, Parameter parameter, float value) {
    Plugin* self = handle;
    core_edit(&self->core, parameter, value);
    self->edits[parameter].changed = true;
    announce_edit(self);
}

static void touch_control(void* handle, Parameter parameter, bool grabbed) {
    Plugin* self = handle;
    self->edits[parameter].held = grabbed;
    announce_edit(self);
}

static void load_model(void* handle, const char* path) {
    Plugin* self = handle;
    TacetTextError error; // The window has it from the core's status.
    core_load_model(&self->core, path, &error);
    plugin_report_changes(self);
}

static bool is_api_supported(const clap_plugin_t* plugin, const char* api, bool is_floating) {
    (void)plugin;
    return strcmp(api, CLAP_WINDOW_API_X11) == 0 && !is_floating;
}

static bool get_preferred_api(const clap_plugin_t* plugin, const char** api, bool* is_floating) {
    (void)plugin;
    *api = CLAP_WINDOW_API_X11;
    *is_floating = false;
    return true;
}

static void destroy(const clap_plugin_t* plugin) {
    Plugin* self = plugin->plugin_data;
    if (self->window.core) {
        const clap_host_timer_support_t* timers = host_extension(self, CLAP_EXT_TIMER_SUPPORT);
        timers->unregister_timer(self->host, self->timer);
        core_editor_close(&self->window);
        self->window.core = NULL;
    }
}

static bool create(const clap_plugin_t* plugin, const char* api, bool is_floating) {
    Plugin* self = plugin->plugin_data;
    const clap_host_timer_support_t* timers = host_extension(self, CLAP_EXT_TIMER_SUPPORT);
    destroy(plugin);
    if (!is_api_supported(plugin, api, is_floating) || !timers ||
        !timers->register_timer(self->host, EDITOR_IDLE_MS, &self->timer)) {
        return false;
    }
    self->window.core = &self->core;
    return true;
}

static bool set_scale(const clap_plugin_t* plugin, double scale) {
    Plugin* self = plugin->plugin_data;
    const clap_host_gui_t* gui = host_extension(self, CLAP_EXT_GUI);
    const EditorSize size = editor_size(scale);
    core_editor_set_scale(&self->window, scale);
    if (self->window.editor && gui) {
        gui->request_resize(self->host, (uint32_t)size.width, (uint32_t)size.height);
    }
    return true;
}

static bool get_size(const clap_plugin_t* plugin, uint32_t* width, uint32_t* height) {
    const Plugin* self = plugin->plugin_data;
    const EditorSize size = editor_size(self->window.scale);
    *width = (uint32_t)size.width;
    *height = (uint32_t)size.height;
    return true;
}

static bool can_resize(const clap_plugin_t* plugin) {
    (void)plugin;
    return false;
}

static bool get_resize_hints(const clap_plugin_t* plugin, clap_gui_resize_hints_t* hints) {
    (void)plugin;
    *hints = (clap_gui_resize_hints_t){0};
    return true;
}

static bool set_size(const clap_plugin_t* plugin, uint32_t width, uint32_t height) {
    const Plugin* self = plugin->plugin_data;
    const EditorSize size = editor_size(self->window.scale);
    return width == (uint32_t)size.width && height == (uint32_t)size.height;
}

static bool set_parent(const clap_plugin_t* plugin, const clap_window_t* parent) {
    Plugin* self = plugin->plugin_data;
    return self->window.core &&
           core_editor_open(&self->window, parent->uptr,
                            (PanelHost){self, write_control, touch_control, load_model});
}

// These two are for floating windows.
static bool set_transient(const clap_plugin_t* plugin, const clap_window_t* window) {
    (void)plugin;
    (void)window;
    return false;
}

static void suggest_title(const clap_plugin_t* plugin, const char* title) {
    (void)plugin;
    (void)title;
}

/// The editor shows and hides with the host's window.
static bool is_open(const clap_plugin_t* plugin) {
    const Plugin* self = plugin->plugin_data;
    return self->window.editor != NULL;
}

static void on_timer(const clap_plugin_t* plugin, clap_id timer) {
    (void)timer;
    Plugin* self = plugin->plugin_data;
    const Parameters parameters = core_parameters(&self->core);
    core_editor_idle(&self->window, &parameters);
    plugin_mark_dirty(self); // Not every host grants the callback that was asked for.
}

const clap_plugin_gui_t gui_extension = {
    .is_api_supported = is_api_supported,
    .get_preferred_api = get_preferred_api,
    .create = create,
    .destroy = destroy,
    .set_scale = set_scale,
    .get_size = get_size,
    .can_resize = can_resize,
    .get_resize_hints = get_resize_hints,
    .adjust_size = get_size,
    .set_size = set_size,
    .set_parent = set_parent,
    .set_transient = set_transient,
    .suggest_title = suggest_title,
    .show = is_open,
    .hide = is_open,
};

const clap_plugin_timer_support_t timer_extension = {on_timer};
