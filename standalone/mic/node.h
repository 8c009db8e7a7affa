/// Tacet's node in PipeWire's graph: a stream that takes the microphone, and the source that gives
/// it cleaned in the same cycle. Nothing links the first but the caller.
#ifndef TACET_MIC_NODE_H
#define TACET_MIC_NODE_H

#include "mic/mic.h"

enum { NODE_INPUTS = 2 };

typedef enum {
    NODE_CAPTURE,
    NODE_SOURCE,
    NODE_METERS, ///< A recorder that drops what it gets: linked to the source, it keeps that awake.
    NODE_PARTS,
} NodePart;

typedef struct Node Node;

/// Returns NULL on failure.
Node* node_new(Mic* mic);

/// NULL is allowed.
void node_free(Node* self);

/// Adds or removes NODE_METERS.
void node_set_watched(Node* self, bool is_watched);

/// Returns the part's id, or GRAPH_NONE while it has none.
uint32_t node_id(const Node* self, NodePart part);

bool node_is_running(const Node* self);
bool node_was_removed(const Node* self);

#endif
