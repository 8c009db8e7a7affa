// The mono and stereo CLAP plugins: their life, their audio and their state.
#include "plugin.h"

#include "core/state.h"

#include <clap/entry.h>
#include <clap/ext/audio-ports.h>
#include <clap/ext/latency.h>
#include <clap/ext/state.h>
#include <clap/plugin-factory.h>

#include <stdlib.h>
#include <string.h>

const void* host_extension(const Plugin* self, const char* id) {
    return self->host->get_extension(self->host, id);
}

static size_t current_latency(const Plugin* self) {
    const Parameters parameters = core_parameters(&self->core);
    return core_latency(&self->core, &parameters);
}

/// Qtractor answers an announcement by deleting the plugin's automation. It needs none, since it
/// asks for the latency whenever it starts to play.
static bool may_announce_latency(const Plugin* self) {
    return !strstr(self->host->name, "qtractor");
}

void plugin_report_changes(Plugin* self) {
    const bool unsaved = core_take_unsaved(&self->core);
    if (unsaved) {
        self->unsaved = true;
    }
    if (unsaved || (current_latency(self) != self->latency &&
                    !atomic_exchange(&self->awaiting_restart, true))) {
        self->host->request_callback(self->host);
    }
}

void plugin_mark_dirty(Plugin* self) {
    const clap_host_state_t* state = host_extension(self, CLAP_EXT_STATE);
    if (state && atomic_exchange(&self->unsaved, false)) {
        state->mark_dirty(self->host);
    }
}

static void on_main_thread(const clap_plugin_t* plugin) {
    Plugin* self = plugin->plugin_data;
    plugin_mark_dirty(self);
    // CLAP lets a plugin announce a latency only as it is activated.
    self->awaiting_restart = self->active && current_latency(self) != self->latency;
    if (self->awaiting_restart && may_announce_latency(self)) {
        self->host->request_restart(self->host);
    }
}

static bool activate(const clap_plugin_t* plugin, double rate_hz, uint32_t least, uint32_t most) {
    (void)least;
    (void)most;
    Plugin* self = plugin->plugin_data;
    if (core_prepare(&self->core, rate_hz) != TACET_OK) {
        return false;
    }
    core_reset(&self->core);
    const clap_host_latency_t* host = host_extension(self, CLAP_EXT_LATENCY);
    const size_t latency = current_latency(self);
    if (atomic_exchange(&self->latency, latency) != latency && host && may_announce_latency(self)) {
        host->changed(self->host);
    }
    self->awaiting_restart = false;
    self->active = true;
    return true;
}

static void deactivate(const clap_plugin_t* plugin) {
    Plugin* self = plugin->plugin_data;
    self->active = false;
}

static bool succeed(const clap_plugin_t* plugin) {
    (void)plugin;
    return true;
}

static void stop_processing(const clap_plugin_t* plugin) {
    (void)plugin;
}

static void reset(const clap_plugin_t* plugin) TACET_REALTIME {
    Plugin* self = plugin->plugin_data;
    if (self->core.builtin) {
        core_reset(&self->core);
    }
}

static bool fits(const Plugin* self, const clap_audio_buffer_t* buffers, uint32_t count) {
    return count > 0 && buffers->data32 && buffers->channel_count >= self->core.channels;
}

static clap_process_status process(const clap_plugin_t* plugin, const clap_process_t* block)
    TACET_REALTIME {
    Plugin* self = plugin->plugin_data;
    if (!self->core.builtin || !fits(self, block->audio_inputs, block->audio_inputs_count) ||
        !fits(self, block->audio_outputs, block->audio_outputs_count)) {
        return CLAP_PROCESS_ERROR;
    }
    const float* const* in = (const float* const*)block->audio_inputs->data32;
    float* const* out = block->audio_outputs->data32;
    const uint32_t count = block->in_events->size(block->in_events);
    uint32_t done = 0;
    for (uint32_t index = 0; index < count; ++index) {
        const clap_event_header_t* event = block->in_events->get(block->in_events, index);
        const uint32_t time = event->time < block->frames_count ? event->time : block->frames_count;
        if (time > done) {
            core_process(&self->core, in, out, done, time);
            done = time;
        }
        params_receive(self, event);
    }
    core_process(&self->core, in, out, done, block->frames_count);
    block->audio_outputs->constant_mask = 0;
    params_send(self, block->out_events);
    plugin_report_changes(self);
    return CLAP_PROCESS_CONTINUE;
}

static uint32_t count_ports(const clap_plugin_t* plugin, bool is_input) {
    (void)plugin;
    (void)is_input;
    return 1;
}

static bool get_port(const clap_plugin_t* plugin, uint32_t index, bool is_input,
                     clap_audio_port_info_t* info) {
    const Plugin* self = plugin->plugin_data;
    *info = is_input ? (clap_audio_port_info_t){.name = "Input"}
                     : (clap_audio_port_info_t){.name = "Output"};
    info->flags = CLAP_AUDIO_PORT_IS_MAIN;
    info->channel_count = self->core.channels;
    info->port_type = self->core.channels == 1 ? CLAP_PORT_MONO : CLAP_PORT_STEREO;
    return index == 0;
}

static uint32_t get_latency(const clap_plugin_t* plugin) {
    const Plugin* self = plugin->plugin_data;
    return (uint32_t)current_latency(self);
}

static int64_t write_bytes(const void* handle, void* bytes, size_t size) {
    const clap_ostream_t* stream = handle;
    return stream->write(stream, bytes, size);
}

static int64_t read_bytes(const void* handle, void* bytes, size_t size) {
    const clap_istream_t* stream = handle;
    return stream->read(stream, bytes, size);
}

static bool save(const clap_plugin_t* plugin, const clap_ostream_t* stream) {
    Plugin* self = plugin->plugin_data;
    return state_save(&self->core, write_bytes, stream);
}

static bool load(const clap_plugin_t* plugin, const clap_istream_t* stream) {
    Plugin* self = plugin->plugin_data;
    if (!state_load(&self->core, read_bytes, stream)) {
        return false;
    }
    const clap_host_params_t* params = host_extension(self, CLAP_EXT_PARAMS);
    if (params) {
        params->rescan(self->host, CLAP_PARAM_RESCAN_VALUES);
    }
    plugin_report_changes(self);
    return true;
}

static const void* get_extension(const clap_plugin_t* plugin, const char* id) {
    (void)plugin;
    static const clap_plugin_audio_ports_t ports = {count_ports, get_port};
    static const clap_plugin_latency_t latency = {get_latency};
    static const clap_plugin_state_t state = {save, load};
    static const struct {
        const char* id;
        const void* extension;
    } extensions[] = {
        {CLAP_EXT_AUDIO_PORTS, &ports},       {CLAP_EXT_LATENCY, &latency},
        {CLAP_EXT_PARAMS, &params_extension}, {CLAP_EXT_STATE, &state},
#ifdef HAS_WINDOW
        {CLAP_EXT_GUI, &gui_extension},       {CLAP_EXT_TIMER_SUPPORT, &timer_extension},
#endif
    };
    for (size_t index = 0; index < sizeof extensions / sizeof *extensions; ++index) {
        if (strcmp(id, extensions[index].id) == 0) {
            return extensions[index].extension;
        }
    }
    return NULL;
}

static void destroy(const clap_plugin_t* plugin) {
    Plugin* self = plugin->plugin_data;
#ifdef HAS_WINDOW
    gui_extension.destroy(plugin);
#endif
    core_destroy(&self->core);
    free(self);
}

#define DESCRIPTOR(id, name, layout)                                                               \
    {                                                                                              \
        CLAP_VERSION_INIT, id, name, PLUGIN_VENDOR, "", "", "", PLUGIN_VERSION,                    \
            PLUGIN_DESCRIPTION, (const char*[]) {                                                  \
            CLAP_PLUGIN_FEATURE_AUDIO_EFFECT, CLAP_PLUGIN_FEATURE_RESTORATION, layout, NULL        \
        }                                                                                          \
    }

static const clap_plugin_descriptor_t descriptors[TACET_MAX_CHANNELS] = {
    DESCRIPTOR("urn.tacet.mono", PLUGIN_MONO_NAME, CLAP_PLUGIN_FEATURE_MONO),
    DESCRIPTOR("urn.tacet.stereo", PLUGIN_STEREO_NAME, CLAP_PLUGIN_FEATURE_STEREO),
};

static uint32_t count_plugins(const clap_plugin_factory_t* factory) {
    (void)factory;
    return TACET_MAX_CHANNELS;
}

static const clap_plugin_descriptor_t* describe(const clap_plugin_factory_t* factory,
                                                uint32_t index) {
    return index < count_plugins(factory) ? &descriptors[index] : NULL;
}

static const clap_plugin_t* create(const clap_plugin_factory_t* factory, const clap_host_t* host,
                                   const char* id) {
    uint32_t index = 0;
    while (describe(factory, index) && strcmp(id, descriptors[index].id) != 0) {
        ++index;
    }
    Plugin* self = describe(factory, index) ? calloc(1, sizeof *self) : NULL;
    if (!self) {
        return NULL;
    }
    self->clap = (clap_plugin_t){
        .desc = &descriptors[index],
        .plugin_data = self,
        .init = succeed,
        .destroy = destroy,
        .activate = activate,
        .deactivate = deactivate,
        .start_processing = succeed,
        .stop_processing = stop_processing,
        .reset = reset,
        .process = process,
        .get_extension = get_extension,
        .on_main_thread = on_main_thread,
    };
    self->host = host;
    core_init(&self->core, index + 1);
    return &self->clap;
}

static bool init_module(const char* path) {
    (void)path;
    return true;
}

static void deinit_module(void) {}

static const void* get_factory(const char* id) {
    static const clap_plugin_factory_t factory = {count_plugins, describe, create};
    return strcmp(id, CLAP_PLUGIN_FACTORY_ID) == 0 ? &factory : NULL;
}

const clap_plugin_entry_t clap_entry = {CLAP_VERSION_INIT, init_module, deinit_module, get_factory};
