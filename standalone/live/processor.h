/// All that the audio callback does: run the engine, meter it, and hand on what it gives.
#ifndef TACET_LIVE_PROCESSOR_H
#define TACET_LIVE_PROCESSOR_H

#include "live/panel.h"
#include "live/ring.h"

typedef struct Processor Processor;

typedef struct {
    const Settings* settings;
    Panel* panel;
    unsigned rate_hz;
    unsigned channels;
    /// NULL, or gets frames of the cleaned channels followed by the raw ones, with no delay between
    /// them and none before the first.
    Ring* ring;
    double seconds;        ///< The ring gets no more audio than this; 0 sets no limit.
    unsigned mixed_inputs; ///< If over 1, this many inputs are mixed down to the one channel.
} ProcessorSetup;

/// [setup] Goes on from the panel's controls and its learned profile. On failure `*out` is NULL.
TacetStatus processor_new(const ProcessorSetup* setup, Processor** out);

/// [setup] NULL is allowed.
void processor_free(Processor* self);

/// [audio] Cleans `count` frames and plays them on `outputs` channels, from none to two.
void processor_run(Processor* self, const float* const* in, float* const* out, unsigned outputs,
                   size_t count);

/// [audio] Changes `mixed_inputs`, and starts their mix afresh.
void processor_set_inputs(Processor* self, unsigned mixed_inputs);

/// [audio] Drops the audio in flight, so that it is not heard after a pause.
void processor_rewind(Processor* self);

#endif
