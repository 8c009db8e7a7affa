/// The connection to PipeWire, and what it knows of the nodes, ports and links there.
#ifndef TACET_LIVE_SERVER_PIPEWIRE_H
#define TACET_LIVE_SERVER_PIPEWIRE_H

#include "live/server/server.h"

#include <pipewire/pipewire.h>

#define GRAPH_NONE SPA_ID_INVALID

typedef struct {
    Server server;
    struct pw_loop* loop;
    struct pw_context* context;
    struct pw_core* core;
    struct pw_registry* registry;
    struct pw_proxy* defaults;
    struct spa_hook core_listener;
    struct spa_hook registry_listener;
    struct spa_hook defaults_listener;
    GArray* objects;
    char default_source[1024];
    int awaited;
} Graph;

/// Starts to connect. Returns a Graph, or NULL if there is no server.
Server* pipewire_connect(void);

/// Returns the id of the node with that name, or GRAPH_NONE.
uint32_t graph_node(const Graph* self, const char* name);

/// Tells whether a link leads from the node to any but `ignored`.
bool graph_has_listener(const Graph* self, uint32_t node, uint32_t ignored);

/// Returns the id of a node's input or output, counted from 0, or GRAPH_NONE.
uint32_t graph_port(const Graph* self, uint32_t node, enum pw_direction direction, unsigned index);

#endif
