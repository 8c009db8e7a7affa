/// A connection to PipeWire, and what it knows of the nodes and ports there.
#ifndef TACET_MIC_GRAPH_H
#define TACET_MIC_GRAPH_H

#include "mic/mic.h"

#include <pipewire/pipewire.h>

#define GRAPH_NONE SPA_ID_INVALID

typedef struct {
    struct pw_loop* loop;
    struct pw_context* context;
    struct pw_core* core;
    struct pw_registry* registry;
    struct pw_proxy* defaults;
    struct spa_hook core_listener;
    struct spa_hook registry_listener;
    struct spa_hook defaults_listener;
    GArray* nodes;
    GArray* ports;
    char default_source[1024];
    int awaited;
    bool has_changed; ///< For the caller to clear.
    bool is_lost;
} Graph;

/// Connects and reads the graph. Returns NULL if there is no server.
Graph* graph_open(void);

/// NULL is allowed.
void graph_close(Graph* self);

/// Handles what the server has sent, without waiting.
void graph_dispatch(Graph* self);

/// Waits until the server has answered all that was sent. Returns false if it does not.
bool graph_catch_up(Graph* self);

/// Returns the sources but Tacet's own, under the server's numbers.
GPtrArray* graph_microphones(const Graph* self);

/// Returns the id of the node with that name, or GRAPH_NONE.
uint32_t graph_node(const Graph* self, const char* name);

/// Returns the id of a node's input or output, counted from 0, or GRAPH_NONE.
uint32_t graph_port(const Graph* self, uint32_t node, enum pw_direction direction, unsigned index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_close)

#endif
