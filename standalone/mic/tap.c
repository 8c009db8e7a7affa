#include "mic/tap.h"

#include "live/processor.h"

#include <pipewire/filter.h>

enum { USUAL_RATE = 48000, CHUNK = 1024 };

struct Tap {
    struct pw_filter* filter;
    struct spa_hook listener;
    void* inputs[TAP_INPUTS];
    void* output;
    ProcessorSetup setup;
    Processor* processor;
    /// Set by the callback, which then leaves `setup` and `processor` alone until it is 0 again.
    atomic_uint wanted_rate_hz;
    uint32_t clock;
    uint64_t next_position;
    float mixed[CHUNK];
};

/// A short jump in the graph's clock is a missed cycle; a long one was a sleep.
static void note_timing(Tap* self, const struct spa_io_clock* clock) {
    const uint64_t jump = clock->position - self->next_position;
    if (clock->id != self->clock || jump >= clock->rate.denom) {
        processor_rewind(self->processor);
    } else if (jump >= clock->duration) {
        ++self->setup.panel->dropouts;
    }
    self->clock = clock->id;
    self->next_position = clock->position + clock->duration;
    self->setup.panel->device_ms = 1000.0F * (float)clock->duration / (float)clock->rate.denom;
}

static void clean(Tap* self, float* output, uint32_t count) {
    const float* first = pw_filter_get_dsp_buffer(self->inputs[TAP_FIRST], count);
    const float* second = pw_filter_get_dsp_buffer(self->inputs[TAP_SECOND], count);
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t chunk = MIN(count - done, CHUNK);
        for (size_t index = 0; index < chunk; ++index) {
            self->mixed[index] =
                first && second ? 0.5F * (first[done + index] + second[done + index]) : 0;
        }
        processor_run(self->processor, (const float* const[]){self->mixed},
                      (float* const[]){output ? output + done : NULL}, output ? 1 : 0, chunk);
    }
}

static void on_process(void* data, struct spa_io_position* position) {
    Tap* self = data;
    const uint32_t count = (uint32_t)position->clock.duration;
    float* output = pw_filter_get_dsp_buffer(self->output, count);
    pw_filter_get_dsp_buffer(self->inputs[TAP_WAKE], count);
    if (self->wanted_rate_hz == 0 && position->clock.rate.denom == self->setup.rate_hz) {
        note_timing(self, &position->clock);
        clean(self, output, count);
        return;
    }
    atomic_compare_exchange_strong(&self->wanted_rate_hz, &(unsigned){0},
                                   position->clock.rate.denom);
    if (output) {
        memset(output, 0, count * sizeof *output);
    }
}

static void* add_port(Tap* self, enum pw_direction direction, const char* name, bool is_passive) {
    return pw_filter_add_port(self->filter, direction, PW_FILTER_PORT_FLAG_MAP_BUFFERS, 1,
                              pw_properties_new(PW_KEY_FORMAT_DSP, "32 bit float mono audio",
                                                PW_KEY_PORT_NAME, name, "port.passive",
                                                is_passive ? "true" : "false", NULL),
                              NULL, 0);
}

static bool connect_filter(Tap* self, Graph* graph) {
    static const struct pw_filter_events events = {PW_VERSION_FILTER_EVENTS, .process = on_process};
    self->filter = pw_filter_new(
        graph->core, MIC_SOURCE ".meters",
        pw_properties_new(PW_KEY_NODE_NAME, MIC_SOURCE ".meters", PW_KEY_MEDIA_TYPE, "Audio",
                          PW_KEY_MEDIA_CATEGORY, "Filter", PW_KEY_MEDIA_ROLE, "DSP", NULL));
    if (!self->filter) {
        return false;
    }
    pw_filter_add_listener(self->filter, &self->listener, &events, self);
    self->inputs[TAP_FIRST] = add_port(self, PW_DIRECTION_INPUT, "in_1", true);
    self->inputs[TAP_SECOND] = add_port(self, PW_DIRECTION_INPUT, "in_2", true);
    self->inputs[TAP_WAKE] = add_port(self, PW_DIRECTION_INPUT, "wake", false);
    self->output = add_port(self, PW_DIRECTION_OUTPUT, "out", true);
    return self->inputs[TAP_FIRST] && self->inputs[TAP_SECOND] && self->inputs[TAP_WAKE] &&
           self->output && pw_filter_connect(self->filter, PW_FILTER_FLAG_RT_PROCESS, NULL, 0) >= 0;
}

Tap* tap_new(Graph* graph, const Settings* settings, Panel* panel) {
    Tap* self = g_new0(Tap, 1);
    self->setup = (ProcessorSetup){settings, panel, .channels = 1};
    self->wanted_rate_hz = USUAL_RATE;
    if (!connect_filter(self, graph)) {
        g_clear_pointer(&self, tap_free);
    }
    return self;
}

void tap_free(Tap* self) {
    if (self) {
        g_clear_pointer(&self->filter, pw_filter_destroy);
        processor_free(self->processor);
        g_free(self);
    }
}

uint32_t tap_node(const Tap* self) {
    return pw_filter_get_node_id(self->filter);
}

TacetStatus tap_tend(Tap* self) {
    const unsigned rate_hz = self->wanted_rate_hz;
    if (rate_hz == 0) {
        return TACET_OK;
    }
    processor_free(self->processor);
    self->setup.rate_hz = rate_hz;
    const TacetStatus status = processor_new(&self->setup, &self->processor);
    if (status == TACET_OK) {
        self->wanted_rate_hz = 0;
    }
    return status;
}
