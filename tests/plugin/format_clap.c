#include "format.h"

#include "support/unit.h"

#include <clap/entry.h>
#include <clap/ext/latency.h>
#include <clap/ext/params.h>
#include <clap/ext/state.h>
#include <clap/plugin-factory.h>
#include <string.h>

typedef struct {
    clap_host_t host;
    const clap_plugin_t* plugin;
    const clap_plugin_params_t* params;
    const clap_plugin_state_t* state;
    unsigned channels;
    double rate_hz;
    bool active, wants_callback, wants_restart;
    size_t latency;
} Host;

static void latency_changed(const clap_host_t* host) {
    Host* self = host->host_data;
    const clap_plugin_latency_t* latency =
        self->plugin->get_extension(self->plugin, CLAP_EXT_LATENCY);
    assert_false(self->active);
    self->latency = latency->get(self->plugin);
}

static const void* get_extension(const clap_host_t* host, const char* id) {
    (void)host;
    static const clap_host_latency_t latency = {latency_changed};
    return strcmp(id, CLAP_EXT_LATENCY) == 0 ? &latency : NULL;
}

static void request_restart(const clap_host_t* host) {
    ((Host*)host->host_data)->wants_restart = true;
}

static void request_callback(const clap_host_t* host) {
    ((Host*)host->host_data)->wants_callback = true;
}

static void start(Host* self, double rate_hz) {
    self->rate_hz = rate_hz;
    self->active = self->plugin->activate(self->plugin, rate_hz, 1, 8192) &&
                   self->plugin->start_processing(self->plugin);
}

static void stop(Host* self) {
    if (self->active) {
        self->plugin->stop_processing(self->plugin);
        self->plugin->deactivate(self->plugin);
    }
    self->active = self->wants_restart = false;
}

static void close_plugin(void* handle) {
    Host* self = handle;
    stop(self);
    self->plugin->destroy(self->plugin);
    g_free(self);
}

static void* open_plugin(unsigned channels, double rate_hz) {
    const clap_plugin_entry_t* entry = format_symbol(CLAP_MODULE, "clap_entry");
    assert_true(entry->init(CLAP_MODULE));
    const clap_plugin_factory_t* factory = entry->get_factory(CLAP_PLUGIN_FACTORY_ID);
    Host* self = g_new0(Host, 1);
    self->host = (clap_host_t){CLAP_VERSION_INIT, self, "test",          "", "", "1", get_extension,
                               request_restart,   NULL, request_callback};
    self->channels = channels;
    assert_null(factory->create_plugin(factory, &self->host, "urn.tacet.other"));
    self->plugin = factory->create_plugin(factory, &self->host,
                                          channels == 1 ? "urn.tacet.mono" : "urn.tacet.stereo");
    assert_true(self->plugin->init(self->plugin));
    self->params = self->plugin->get_extension(self->plugin, CLAP_EXT_PARAMS);
    self->state = self->plugin->get_extension(self->plugin, CLAP_EXT_STATE);
    start(self, rate_hz);
    if (!self->active) {
        close_plugin(self);
        return NULL;
    }
    return self;
}

static void restart(void* handle, double rate_hz) {
    stop(handle);
    start(handle, rate_hz);
}

static uint32_t count_events(const clap_input_events_t* events) {
    return events->ctx != NULL;
}

static const clap_event_header_t* get_event(const clap_input_events_t* events, uint32_t index) {
    (void)index;
    return events->ctx;
}

static bool refuse_event(const clap_output_events_t* events, const clap_event_header_t* event) {
    (void)events;
    fail_msg("an event of type %u came back with no window open", event->type);
    return false;
}

static void process(void* handle, float** in, float** out, uint32_t frames, const Change* change) {
    const Host* self = handle;
    clap_event_param_value_t event = {{sizeof event, .type = CLAP_EVENT_PARAM_VALUE}};
    if (change) {
        event.header.time = change->frame;
        event.param_id = change->control;
        event.value =
            (double)(change->control == TACET_ENABLED ? 1 - change->value : change->value);
    }
    const clap_process_t block = {
        .frames_count = frames,
        .audio_inputs = &(clap_audio_buffer_t){in, .channel_count = self->channels},
        .audio_outputs = &(clap_audio_buffer_t){out, .channel_count = self->channels},
        .audio_inputs_count = 1,
        .audio_outputs_count = 1,
        .in_events = &(clap_input_events_t){change ? &event : NULL, count_events, get_event},
        .out_events = &(clap_output_events_t){NULL, refuse_event},
    };
    assert_int_equal(self->plugin->process(self->plugin, &block), CLAP_PROCESS_CONTINUE);
}

static size_t latency(void* handle) {
    Host* self = handle;
    if (self->wants_callback) {
        self->wants_callback = false;
        self->plugin->on_main_thread(self->plugin);
    }
    if (self->wants_restart) {
        restart(self, self->rate_hz);
    }
    return self->latency;
}

static bool list(void* handle, uint32_t index, Listing* listing) {
    const Host* self = handle;
    clap_param_info_t info;
    const bool exists = self->params->get_info(self->plugin, index, &info);
    assert_int_equal(exists, index < self->params->count(self->plugin));
    if (exists) {
        *listing = (Listing){info.id,
                             "",
                             info.min_value,
                             info.max_value,
                             info.default_value,
                             .is_bypass = (info.flags & CLAP_PARAM_IS_BYPASS) != 0};
        g_strlcpy(listing->name, info.name, sizeof listing->name);
        assert_true(self->params->get_value(self->plugin, info.id, &listing->value));
    }
    return exists;
}

static double round_trip(void* handle, uint32_t id, double value, char* text) {
    const Host* self = handle;
    assert_true(self->params->value_to_text(self->plugin, id, value, text, 128));
    assert_true(self->params->text_to_value(self->plugin, id, text, &value));
    return value;
}

static int64_t write_bytes(const clap_ostream_t* stream, const void* bytes, uint64_t size) {
    return (int64_t)state_write_some(stream->ctx, bytes, size);
}

static int64_t read_bytes(const clap_istream_t* stream, void* bytes, uint64_t size) {
    return (int64_t)state_read_some(stream->ctx, bytes, size);
}

static GByteArray* save(void* handle) {
    const Host* self = handle;
    GByteArray* bytes = g_byte_array_new();
    assert_true(self->state->save(self->plugin, &(clap_ostream_t){bytes, write_bytes}));
    return bytes;
}

static bool load(void* handle, const uint8_t* bytes, size_t size) {
    const Host* self = handle;
    return self->state->load(self->plugin,
                             &(clap_istream_t){&(StateReader){bytes, size}, read_bytes});
}

const Format clap_format = {"CLAP",  open_plugin, close_plugin, restart, process,
                            latency, list,        round_trip,   save,    load};
