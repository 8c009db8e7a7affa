/// A PipeWire node that runs the live path on the microphone.
///
/// A filter-chain passes on none of the plugin's meters, so they come from here while someone is
/// looking. When the plugin cannot do what was asked, so does the sound.
#ifndef TACET_MIC_TAP_H
#define TACET_MIC_TAP_H

#include "mic/graph.h"

/// The two that are averaged, and one whose only use is to keep the microphone awake.
enum { TAP_FIRST, TAP_SECOND, TAP_WAKE, TAP_INPUTS };

typedef struct Tap Tap;

/// Returns NULL on failure.
Tap* tap_new(Graph* graph, const Settings* settings, Panel* panel);

/// NULL is allowed.
void tap_free(Tap* self);

/// Returns its id, or GRAPH_NONE until it has one.
uint32_t tap_node(const Tap* self);

/// Call several times a second, so that it can follow the graph's sample rate.
TacetStatus tap_tend(Tap* self);

#endif
