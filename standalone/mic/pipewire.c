#include "live/clock.h"
#include "mic/link.h"
#include "mic/node.h"
#include "mic/sources.h"

enum { PORT_SECONDS = 5 };

typedef struct {
    Mic* mic;
    Graph* graph;
    Node* node;
    Link from_microphone[NODE_INPUTS];
    Link to_meters;
    bool came_late;  ///< The microphone was linked after a program that still records.
    double whole_at; ///< When no port was last missing.
} Routing;

static uint32_t own_port(const Routing* self, NodePart part, unsigned index) {
    return graph_port(self->graph, node_id(self->node, part),
                      part == NODE_SOURCE ? PW_DIRECTION_OUTPUT : PW_DIRECTION_INPUT, index);
}

static uint32_t microphone_port(const Routing* self, unsigned index) {
    const Candidate* microphone = self->mic->microphone;
    return microphone ? graph_port(self->graph, microphone->number, PW_DIRECTION_OUTPUT, index)
                      : GRAPH_NONE;
}

/// A mono microphone, or one chosen channel, feeds both inputs.
static uint32_t port_for_input(const Routing* self, unsigned input) {
    const unsigned channel = self->mic->request->channel;
    const uint32_t port = microphone_port(self, channel > 0 ? channel - 1 : input);
    return port == GRAPH_NONE && channel == 0 ? microphone_port(self, 0) : port;
}

// Passive links let the microphone sleep while no program records.
static void follow_ports(Routing* self) {
    for (unsigned input = 0; input < NODE_INPUTS; ++input) {
        link_set(&self->from_microphone[input], self->graph, port_for_input(self, input),
                 own_port(self, NODE_CAPTURE, input), true);
    }
}

static bool has_listener(const Routing* self, uint32_t ignored) {
    return graph_has_listener(self->graph, node_id(self->node, NODE_SOURCE), ignored);
}

// WirePlumber 0.5 looks for a headset to switch only as a recorder is linked. So one that comes
// back during a call needs a new recorder, which must stay until the call ends.
static void follow_listeners(Routing* self) {
    const bool is_linked = self->from_microphone[0].proxy != NULL;
    self->came_late =
        (self->came_late || !is_linked) && has_listener(self, node_id(self->node, NODE_METERS));
    node_set_watched(self->node,
                     is_linked && (self->came_late || instance_is_watched(self->mic->instance)));
    link_set(&self->to_meters, self->graph, own_port(self, NODE_SOURCE, 0),
             own_port(self, NODE_METERS, 0), false);
}

static const char* missing_port(const Routing* self) {
    if (own_port(self, NODE_CAPTURE, 0) == GRAPH_NONE) {
        return "PipeWire has given the source no ports; is its session manager, WirePlumber, "
               "running?";
    }
    return microphone_port(self, 0) != GRAPH_NONE && port_for_input(self, 0) == GRAPH_NONE
               ? MIC_NO_SUCH_CHANNEL
               : NULL;
}

// Ports come late and one by one, so one is only missing if it stays so.
static const char* check_ports(Routing* self) {
    const char* problem = missing_port(self);
    if (!problem) {
        self->whole_at = clock_seconds();
    }
    return clock_seconds() - self->whole_at > PORT_SECONDS ? problem : NULL;
}

static const char* step(Routing* self) {
    Mic* mic = self->mic;
    if (node_was_removed(self->node)) {
        // The node may be the first to hear that the server has gone.
        mic->server->calls->refresh(mic->server);
        server_catch_up(mic->server, &mic->console, PORT_SECONDS);
        return MIC_SOURCE_REMOVED;
    }
    follow_ports(self);
    follow_listeners(self);
    const bool is_in_use = node_is_running(self->node) && has_listener(self, GRAPH_NONE);
    panel_set_state(mic->panel, !mic->microphone ? RUN_WAITING : is_in_use ? RUN_ACTIVE : RUN_IDLE);
    if (self->from_microphone[NODE_INPUTS - 1].proxy) {
        mic_announce(mic, "");
    }
    return check_ports(self);
}

const char* pipewire_offer(Mic* mic) {
    Routing self = {mic, (Graph*)mic->server, .whole_at = clock_seconds()};
    if (graph_node(self.graph, MIC_SOURCE) != GRAPH_NONE) {
        return MIC_SOURCE_TAKEN;
    }
    if (mic->request->is_verbose) {
        pw_log_set_level(SPA_LOG_LEVEL_WARN);
    }
    self.node = node_new(mic);
    const char* problem = self.node ? NULL : "PipeWire refuses a new node";
    while (!problem && mic_wait(mic)) {
        problem = step(&self);
    }
    for (unsigned input = 0; input < NODE_INPUTS; ++input) {
        link_clear(&self.from_microphone[input]);
    }
    link_clear(&self.to_meters);
    node_free(self.node);
    return problem;
}
