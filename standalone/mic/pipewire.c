#include "cli/messages.h"
#include "live/clock.h"
#include "mic/chain.h"
#include "mic/link.h"
#include "mic/servers.h"
#include "mic/tap.h"

#include <pipewire/impl-module.h>
#include <spa/param/props.h>
#include <spa/pod/builder.h>

enum { SIDES = 2, MESSAGE_BYTES = 1024, PORT_SECONDS = 5 };

typedef struct {
    Mic* mic;
    Graph* graph;
    Tap* tap;
    struct pw_impl_module* chain;
    struct spa_hook chain_listener;
    bool has_plugin;
    struct pw_proxy* chain_input;
    TacetControls sent;
    uint32_t microphone;
    Link to_chain[SIDES];
    Link to_tap[TAP_INPUTS];
    double whole_at; ///< When no port was last missing.
    bool is_announced;
} Host;

/// Prefers the plugin that was built or installed with this program to any other copy.
static void point_to_plugin(void) {
    g_autofree char* program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char* folder = g_path_get_dirname(program ? program : "/");
    g_autofree char* built = g_build_filename(folder, "..", "plugin", "lv2", NULL);
    const char* const places[] = {built, TACET_LV2_DIR};
    for (size_t index = 0; index < G_N_ELEMENTS(places); ++index) {
        g_autofree char* manifest =
            g_build_filename(places[index], "tacet.lv2", "manifest.ttl", NULL);
        if (g_file_test(manifest, G_FILE_TEST_EXISTS)) {
            setenv("LV2_PATH", places[index], 1);
            return;
        }
    }
}

static void on_chain_destroyed(void* data) {
    Host* self = data;
    spa_hook_remove(&self->chain_listener);
    self->chain = NULL;
}

static bool load_chain(Host* self, bool has_plugin) {
    static const struct pw_impl_module_events events = {PW_VERSION_IMPL_MODULE_EVENTS,
                                                        .destroy = on_chain_destroyed};
    g_autofree char* arguments = chain_arguments(self->mic->request, has_plugin);
    self->chain = pw_context_load_module(self->graph->context, "libpipewire-module-filter-chain",
                                         arguments, NULL);
    if (self->chain) {
        pw_impl_module_add_listener(self->chain, &self->chain_listener, &events, self);
    }
    return self->chain != NULL;
}

static const char* start(Host* self) {
    const Settings* settings = &self->mic->request->settings;
    Panel* panel = self->mic->instance.panel;
    if (graph_node(self->graph, MIC_SOURCE) != GRAPH_NONE) {
        return "PipeWire has a source named '" MIC_SOURCE "' already; is it in pipewire.conf.d?";
    }
    self->sent = settings->controls;
    if (!chain_unsupported_flag(settings)) {
        self->has_plugin = load_chain(self, true);
        if (!self->has_plugin) {
            console_say(&self->mic->console,
                        "PipeWire cannot load the LV2 plugin, so this program does the cleaning.");
        }
    }
    // The chain makes a new plugin after each sleep, which would forget what it had learned.
    panel->can_learn = !self->has_plugin;
    if (!self->has_plugin && !load_chain(self, false)) {
        return "PipeWire's filter-chain module is needed (Debian: libpipewire-0.3-modules)";
    }
    self->tap = tap_new(self->graph, settings, panel);
    return self->tap ? NULL : "PipeWire refuses a new node";
}

static void send_control(Host* self, TacetControl control, float value) {
    g_autofree char* name =
        g_strconcat(CHAIN_PLUGIN ":", tacet_control_info(control)->symbol, NULL);
    uint64_t bytes[MESSAGE_BYTES / sizeof(uint64_t)];
    struct spa_pod_builder builder = {.data = bytes, .size = sizeof bytes};
    struct spa_pod_frame object;
    struct spa_pod_frame pair;
    spa_pod_builder_push_object(&builder, &object, SPA_TYPE_OBJECT_Props, SPA_PARAM_Props);
    spa_pod_builder_prop(&builder, SPA_PROP_params, 0);
    spa_pod_builder_push_struct(&builder, &pair);
    spa_pod_builder_string(&builder, name);
    spa_pod_builder_float(&builder, value);
    spa_pod_builder_pop(&builder, &pair);
    pw_node_set_param((struct pw_node*)self->chain_input, SPA_PARAM_Props, 0,
                      spa_pod_builder_pop(&builder, &object));
}

static void follow_controls(Host* self) {
    const uint32_t node = graph_node(self->graph, CHAIN_INPUT);
    if (!self->chain_input && node != GRAPH_NONE) {
        self->chain_input = pw_registry_bind(self->graph->registry, node, PW_TYPE_INTERFACE_Node,
                                             PW_VERSION_NODE, 0);
    }
    for (TacetControl control = 0; self->chain_input && control < TACET_CONTROL_COUNT; ++control) {
        const float value = self->mic->instance.panel->controls[control];
        if (value != self->sent.values[control]) {
            self->sent.values[control] = value;
            send_control(self, control, value);
        }
    }
}

/// A mono microphone, or one chosen channel, feeds both sides.
static uint32_t microphone_port(const Host* self, unsigned side) {
    const unsigned channel = self->mic->request->channel;
    const uint32_t port = graph_port(self->graph, self->microphone, PW_DIRECTION_OUTPUT,
                                     channel > 0 ? channel - 1 : side);
    return port == GRAPH_NONE && channel == 0
               ? graph_port(self->graph, self->microphone, PW_DIRECTION_OUTPUT, 0)
               : port;
}

static void follow_ports(Host* self) {
    Graph* graph = self->graph;
    const bool is_watched = instance_is_watched(&self->mic->instance);
    const uint32_t tap = tap_node(self->tap);
    const uint32_t chain = graph_node(graph, CHAIN_INPUT);
    for (unsigned side = 0; side < SIDES; ++side) {
        const uint32_t from = self->has_plugin ? microphone_port(self, side)
                                               : graph_port(graph, tap, PW_DIRECTION_OUTPUT, 0);
        link_set(&self->to_chain[side], graph, from,
                 graph_port(graph, chain, PW_DIRECTION_INPUT, side), true);
    }
    for (unsigned input = 0; input < TAP_INPUTS; ++input) {
        const bool is_wanted = is_watched || (!self->has_plugin && input != TAP_WAKE);
        link_set(&self->to_tap[input], graph,
                 is_wanted ? microphone_port(self, input % SIDES) : GRAPH_NONE,
                 graph_port(graph, tap, PW_DIRECTION_INPUT, input), input != TAP_WAKE);
    }
}

static void follow_microphone(Host* self) {
    if (self->graph->has_changed) {
        self->graph->has_changed = false;
        g_autoptr(GPtrArray) microphones = graph_microphones(self->graph);
        const Candidate* microphone = mic_find(self->mic, microphones);
        self->microphone = microphone ? microphone->number : GRAPH_NONE;
        panel_set_activity(self->mic->instance.panel,
                           microphone ? ACTIVITY_RUNNING : ACTIVITY_WAITING);
    }
}

static const char* missing_port(const Host* self) {
    const Graph* graph = self->graph;
    if (graph_port(graph, graph_node(graph, CHAIN_INPUT), PW_DIRECTION_INPUT, 0) == GRAPH_NONE) {
        return "PipeWire has given the source no ports; is its session manager, WirePlumber, "
               "running?";
    }
    const bool has_ports =
        graph_port(graph, self->microphone, PW_DIRECTION_OUTPUT, 0) != GRAPH_NONE;
    return has_ports && microphone_port(self, 0) == GRAPH_NONE ? MIC_NO_SUCH_CHANNEL : NULL;
}

// Ports come late and one by one, so one is only missing if it stays so.
static const char* check_ports(Host* self) {
    const char* problem = missing_port(self);
    if (!problem) {
        self->whole_at = clock_seconds();
    }
    return clock_seconds() - self->whole_at > PORT_SECONDS ? problem : NULL;
}

static const char* step(Host* self) {
    graph_dispatch(self->graph);
    if (self->graph->is_lost || !self->chain) {
        // The chain's own connection may be the first to hear of it.
        return graph_catch_up(self->graph) ? "something else has removed the source"
                                           : "PipeWire has gone";
    }
    const TacetStatus status = tap_tend(self->tap);
    if (status != TACET_OK) {
        return tacet_status_text(status);
    }
    follow_microphone(self);
    follow_ports(self);
    if (self->has_plugin) {
        follow_controls(self);
    }
    if (!self->is_announced && self->to_chain[SIDES - 1].proxy &&
        microphone_port(self, 0) != GRAPH_NONE) {
        self->is_announced = true;
        mic_announce(self->mic, "");
    }
    return check_ports(self);
}

static void stop(Host* self) {
    for (unsigned side = 0; side < SIDES; ++side) {
        link_clear(&self->to_chain[side]);
    }
    for (unsigned input = 0; input < TAP_INPUTS; ++input) {
        link_clear(&self->to_tap[input]);
    }
    g_clear_pointer(&self->chain_input, pw_proxy_destroy);
    tap_free(self->tap);
    if (self->chain) {
        pw_impl_module_destroy(self->chain);
    }
}

static int serve(Mic* mic) {
    point_to_plugin();
    g_autoptr(Graph) graph = graph_open();
    if (!graph) {
        return mic_fail(mic, "PipeWire has gone");
    }
    if (mic->request->is_verbose) {
        pw_log_set_level(SPA_LOG_LEVEL_WARN);
    }
    Host self = {mic, graph, .microphone = GRAPH_NONE, .whole_at = clock_seconds()};
    graph->has_changed = true;
    const char* problem = start(&self);
    while (!problem && mic_wait(mic, pw_loop_get_fd(graph->loop))) {
        problem = step(&self);
    }
    stop(&self);
    return problem ? mic_fail(mic, problem) : EXIT_DONE;
}

static GPtrArray* list(void) {
    g_autoptr(Graph) graph = graph_open();
    return graph ? graph_microphones(graph) : NULL;
}

const Server pipewire_server = {list, serve};
