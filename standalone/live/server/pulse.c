#include "live/server/pulse.h"

#include <sys/eventfd.h>
#include <unistd.h>

static void stream_clear(void* stream) {
    g_free(((PulseStream*)stream)->name);
}

static void snapshot_free(PulseSnapshot* self) {
    if (self) {
        g_ptr_array_unref(self->sources);
        g_array_unref(self->streams);
        g_free(self->default_source);
        g_free(self);
    }
}

static void on_server(G_GNUC_UNUSED pa_context* context, const pa_server_info* info, void* data) {
    PulseSnapshot* snapshot = ((PulseServer*)data)->arriving;
    if (info) {
        snapshot->default_source = g_strdup(info->default_source_name);
        snapshot->is_pulseaudio = g_strcmp0(info->server_name, "pulseaudio") == 0;
    }
}

static void on_stream(G_GNUC_UNUSED pa_context* context, const pa_source_output_info* info,
                      G_GNUC_UNUSED int is_end, void* data) {
    if (info) {
        const PulseStream stream = {info->index, MIN(info->source, SERVER_NO_SOURCE),
                                    g_strdup(pa.proplist_gets(info->proplist, "node.name"))};
        g_array_append_val(((PulseServer*)data)->arriving->streams, stream);
    }
}

static void add_source(PulseSnapshot* snapshot, const pa_source_info* info) {
    Candidate* source = candidates_add(snapshot->sources, info->index, info->name,
                                       info->description ? info->description : info->name);
    const bool is_unplugged =
        info->active_port && info->active_port->available == PA_PORT_AVAILABLE_NO;
    source->channels = info->sample_spec.channels;
    source->priority = is_unplugged ? -1 : (info->flags & PA_SOURCE_HARDWARE) != 0;
    source->is_default = g_strcmp0(info->name, snapshot->default_source) == 0;
    source->is_monitor = info->monitor_of_sink != PA_INVALID_INDEX;
    source->is_in_use = info->state == PA_SOURCE_RUNNING;
}

static void ask(PulseServer* self);

static void on_source(G_GNUC_UNUSED pa_context* context, const pa_source_info* info,
                      G_GNUC_UNUSED int is_end, void* data) {
    PulseServer* self = data;
    if (info) {
        add_source(self->arriving, info);
        return;
    }
    snapshot_free(self->arrived);
    self->arrived = g_steal_pointer(&self->arriving);
    eventfd_write(self->server.descriptor, 1);
    if (self->is_stale) {
        ask(self);
    }
}

// The answers come in the order of the questions.
static void ask(PulseServer* self) {
    self->is_stale = self->arriving != NULL;
    if (self->is_stale || pa.context_get_state(self->context) != PA_CONTEXT_READY) {
        return;
    }
    self->arriving = g_new(PulseSnapshot, 1);
    *self->arriving =
        (PulseSnapshot){candidates_new(), g_array_new(FALSE, FALSE, sizeof(PulseStream)),
                        .request = self->requests};
    g_array_set_clear_func(self->arriving->streams, stream_clear);
    libpulse_detach(pa.context_get_source_output_info_list(self->context, on_stream, self));
    libpulse_detach(pa.context_get_server_info(self->context, on_server, self));
    libpulse_detach(pa.context_get_source_info_list(self->context, on_source, self));
}

static void on_event(G_GNUC_UNUSED pa_context* context,
                     G_GNUC_UNUSED pa_subscription_event_type_t event, G_GNUC_UNUSED uint32_t index,
                     void* data) {
    ask(data);
}

static void on_state(pa_context* context, void* data) {
    PulseServer* self = data;
    if (pa.context_get_state(context) == PA_CONTEXT_READY) {
        const int events = PA_SUBSCRIPTION_MASK_SERVER | PA_SUBSCRIPTION_MASK_SOURCE |
                           PA_SUBSCRIPTION_MASK_SOURCE_OUTPUT;
        libpulse_detach(pa.context_subscribe(context, (pa_subscription_mask_t)events, NULL, NULL));
        ask(self);
    }
    eventfd_write(self->server.descriptor, 1);
}

static void dispatch(Server* server) {
    PulseServer* self = (PulseServer*)server;
    eventfd_read(server->descriptor, &(eventfd_t){0});
    pa.threaded_mainloop_lock(self->loop);
    if (self->arrived) {
        snapshot_free(self->known);
        self->known = g_steal_pointer(&self->arrived);
        server->is_current = self->known->request == self->requests;
        server->has_changed = true;
    }
    const pa_context_state_t state = pa.context_get_state(self->context);
    server->is_lost = state == PA_CONTEXT_FAILED || state == PA_CONTEXT_TERMINATED;
    pa.threaded_mainloop_unlock(self->loop);
}

static void refresh(Server* server) {
    PulseServer* self = (PulseServer*)server;
    server->is_current = false;
    pa.threaded_mainloop_lock(self->loop);
    ++self->requests;
    ask(self);
    pa.threaded_mainloop_unlock(self->loop);
}

static GPtrArray* sources(const Server* server) {
    return candidates_copy(((const PulseServer*)server)->known->sources);
}

static unsigned source_of(const Server* server, const char* stream) {
    const GArray* streams = ((const PulseServer*)server)->known->streams;
    unsigned source = SERVER_NO_STREAM;
    for (unsigned index = 0; index < streams->len; ++index) {
        const PulseStream* known = &g_array_index(streams, PulseStream, index);
        source = g_strcmp0(known->name, stream) == 0 ? known->source : source;
    }
    return source;
}

static void disconnect(Server* server) {
    PulseServer* self = (PulseServer*)server;
    if (self->context) {
        pa.threaded_mainloop_stop(self->loop);
        pa.context_disconnect(self->context);
        pa.context_unref(self->context);
    }
    g_clear_pointer(&self->loop, pa.threaded_mainloop_free);
    if (server->descriptor >= 0) {
        close(server->descriptor);
    }
    snapshot_free(self->known);
    snapshot_free(self->arriving);
    snapshot_free(self->arrived);
    g_free(self);
}

Server* pulse_connect(bool may_start) {
    static const ServerCalls calls = {SERVER_PULSEAUDIO, "PulseAudio", dispatch,  refresh,
                                      sources,           source_of,    disconnect};
    if (!libpulse_load()) {
        return NULL;
    }
    PulseServer* self = g_new0(PulseServer, 1);
    self->server = (Server){&calls, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    self->loop = self->server.descriptor >= 0 ? pa.threaded_mainloop_new() : NULL;
    self->context =
        self->loop ? pa.context_new(pa.threaded_mainloop_get_api(self->loop), "Tacet") : NULL;
    if (self->context) {
        pa.context_set_state_callback(self->context, on_state, self);
        pa.context_set_subscribe_callback(self->context, on_event, self);
        if (pa.context_connect(self->context, NULL,
                               may_start ? PA_CONTEXT_NOFLAGS : PA_CONTEXT_NOAUTOSPAWN,
                               NULL) >= 0 &&
            pa.threaded_mainloop_start(self->loop) >= 0) {
            return &self->server;
        }
    }
    disconnect(&self->server);
    return NULL;
}

bool pulse_is_pulseaudio(const Server* server) {
    return ((const PulseServer*)server)->known->is_pulseaudio;
}
