/// A link between two PipeWire ports, which lasts no longer than this process.
#ifndef TACET_MIC_LINK_H
#define TACET_MIC_LINK_H

#include "live/server/pipewire.h"

/// Starts as all zeros, and must not move.
typedef struct {
    struct pw_proxy* proxy;
    struct spa_hook listener;
    uint32_t output;
    uint32_t input;
    bool is_broken;
} Link;

/// Makes it join these ports, or nothing if either is GRAPH_NONE. A passive link carries audio only
/// while something else keeps its nodes awake.
void link_set(Link* self, Graph* graph, uint32_t output, uint32_t input, bool is_passive);

void link_clear(Link* self);

#endif
