#include "mic/node.h"

#include "live/server/pipewire.h"

#include <spa/param/audio/format-utils.h>

// The longest cycle that PipeWire allows by default is 8192 frames, at a rate as low as 8 kHz.
enum { MAX_FRAMES = 8192 * MIC_RATE_HZ / TACET_MIN_RATE, FORMAT_BYTES = 1024 };

struct Node {
    Mic* mic;
    struct pw_stream* streams[NODE_PARTS];
    struct spa_hook listeners[NODE_PARTS];
    _Atomic(struct spa_io_position*) position;

    // The data thread's.
    uint32_t clock;
    uint64_t next_position;
    size_t count; ///< Cleaned, and not yet given.
    float cleaned[MAX_FRAMES];
};

/// A short jump in the graph's clock is a missed cycle; a long one was a sleep.
static void note_timing(Node* self, const struct spa_io_clock* clock) {
    const uint64_t jump = clock->position - self->next_position;
    if (clock->id != self->clock || jump >= clock->rate.denom) {
        processor_rewind(self->mic->processor);
    } else if (jump >= clock->duration) {
        ++self->mic->panel->dropouts;
    }
    self->clock = clock->id;
    self->next_position = clock->position + clock->duration;
    self->mic->panel->device_ms = 1000.0F * (float)clock->duration / (float)clock->rate.denom;
}

static size_t clean(Node* self, const struct spa_buffer* buffer) {
    const float* inputs[NODE_INPUTS];
    size_t count = MAX_FRAMES;
    for (unsigned input = 0; input < NODE_INPUTS; ++input) {
        if (input >= buffer->n_datas || !buffer->datas[input].data) {
            return 0;
        }
        const struct spa_data* data = &buffer->datas[input];
        const uint32_t offset = MIN(data->chunk->offset, data->maxsize);
        inputs[input] = (const float*)data->data + offset / sizeof(float);
        count = MIN(count, MIN(data->chunk->size, data->maxsize - offset) / sizeof(float));
    }
    processor_run(self->mic->processor, inputs, (float* const[]){self->cleaned}, 1, count);
    return count;
}

/// Returns the newest buffer, or NULL, so that no backlog can last.
static struct pw_buffer* take_newest(struct pw_stream* stream) {
    struct pw_buffer* newest = NULL;
    for (struct pw_buffer* next; (next = pw_stream_dequeue_buffer(stream)); newest = next) {
        if (newest) {
            pw_stream_queue_buffer(stream, newest);
        }
    }
    return newest;
}

static void on_capture(void* data) {
    Node* self = data;
    const struct spa_io_position* position = self->position;
    if (position) {
        note_timing(self, &position->clock);
    }
    struct pw_buffer* buffer = take_newest(self->streams[NODE_CAPTURE]);
    self->count = buffer ? clean(self, buffer->buffer) : 0;
    if (buffer) {
        pw_stream_queue_buffer(self->streams[NODE_CAPTURE], buffer);
    }
    pw_stream_trigger_process(self->streams[NODE_SOURCE]);
}

static void on_source(void* data) {
    Node* self = data;
    struct pw_buffer* buffer =
        self->count > 0 ? pw_stream_dequeue_buffer(self->streams[NODE_SOURCE]) : NULL;
    if (!buffer) {
        return;
    }
    struct spa_data* out = &buffer->buffer->datas[0];
    const size_t size = out->data ? MIN(self->count * sizeof(float), out->maxsize) : 0;
    if (size > 0) {
        memcpy(out->data, self->cleaned, size);
    }
    *out->chunk = (struct spa_chunk){.size = (uint32_t)size, .stride = sizeof(float)};
    self->count = 0;
    pw_stream_queue_buffer(self->streams[NODE_SOURCE], buffer);
}

static void on_meters(void* data) {
    struct pw_stream* stream = ((Node*)data)->streams[NODE_METERS];
    struct pw_buffer* buffer = take_newest(stream);
    if (buffer) {
        pw_stream_queue_buffer(stream, buffer);
    }
}

static void on_io_changed(void* data, uint32_t id, void* area, G_GNUC_UNUSED uint32_t size) {
    if (id == SPA_IO_Position) {
        ((Node*)data)->position = area;
    }
}

// A group shares one driver. By the link group, the session manager knows the two streams for one
// filter, and so switches a Bluetooth headset to its microphone when a program records.
#define FILTER_PROPERTIES                                                                          \
    "node.group = " MIC_SOURCE " node.link-group = " MIC_SOURCE " node.virtual = true "            \
    "resample.prefill = true "
// Left to itself, a session manager would move a stream to another source when its own goes.
#define RECORDER_PROPERTIES "media.class = Stream/Input/Audio node.autoconnect = false "

static const struct {
    const char* properties;
    struct pw_stream_events events;
    struct spa_audio_info_raw format;
} parts[NODE_PARTS] = {
    [NODE_CAPTURE] = {FILTER_PROPERTIES RECORDER_PROPERTIES
                      "node.passive = true node.name = " MIC_SOURCE ".input",
                      {PW_VERSION_STREAM_EVENTS, .io_changed = on_io_changed,
                       .process = on_capture},
                      {.channels = NODE_INPUTS,
                       .position = {SPA_AUDIO_CHANNEL_FL, SPA_AUDIO_CHANNEL_FR}}},
    [NODE_SOURCE] = {FILTER_PROPERTIES "media.class = Audio/Source node.name = " MIC_SOURCE,
                     {PW_VERSION_STREAM_EVENTS, .process = on_source},
                     {.channels = 1, .position = {SPA_AUDIO_CHANNEL_MONO}}},
    [NODE_METERS] = {RECORDER_PROPERTIES "node.name = " MIC_SOURCE ".meters",
                     {PW_VERSION_STREAM_EVENTS, .process = on_meters},
                     {.channels = 1, .position = {SPA_AUDIO_CHANNEL_MONO}}},
};

static bool add_part(Node* self, NodePart part) {
    const double buffer_ms = self->mic->request->buffer_ms;
    struct pw_properties* properties = pw_properties_new_string(parts[part].properties);
    if (!properties) {
        return false;
    }
    pw_properties_set(properties, PW_KEY_MEDIA_TYPE, "Audio");
    pw_properties_set(properties, PW_KEY_NODE_DESCRIPTION, MIC_LABEL);
    if (buffer_ms > 0) {
        pw_properties_setf(properties, PW_KEY_NODE_LATENCY, "%.0f/%d",
                           buffer_ms * MIC_RATE_HZ / 1000, MIC_RATE_HZ);
    }
    struct pw_stream* stream = self->streams[part] =
        pw_stream_new(((Graph*)self->mic->server)->core, MIC_LABEL, properties);
    if (!stream) {
        return false;
    }
    pw_stream_add_listener(stream, &self->listeners[part], &parts[part].events, self);
    uint64_t bytes[FORMAT_BYTES / sizeof(uint64_t)];
    struct spa_pod_builder builder = {.data = bytes, .size = sizeof bytes};
    struct spa_audio_info_raw format = parts[part].format;
    format.format = SPA_AUDIO_FORMAT_F32P;
    format.rate = MIC_RATE_HZ;
    const struct spa_pod* offer =
        spa_format_audio_raw_build(&builder, SPA_PARAM_EnumFormat, &format);
    const bool is_source = part == NODE_SOURCE;
    const int flags = PW_STREAM_FLAG_MAP_BUFFERS | PW_STREAM_FLAG_RT_PROCESS |
                      (is_source ? PW_STREAM_FLAG_TRIGGER : 0);
    return pw_stream_connect(stream, is_source ? PW_DIRECTION_OUTPUT : PW_DIRECTION_INPUT,
                             PW_ID_ANY, (enum pw_stream_flags)flags, &offer, 1) >= 0;
}

static void remove_part(Node* self, NodePart part) {
    if (self->streams[part]) {
        pw_stream_destroy(self->streams[part]);
        self->streams[part] = NULL;
    }
}

// The capture's callback uses the source, so that comes first and goes last.
Node* node_new(Mic* mic) {
    Node* self = g_new0(Node, 1);
    self->mic = mic;
    processor_set_inputs(mic->processor, mic->request->channel > 0 ? 1 : NODE_INPUTS);
    if (!add_part(self, NODE_SOURCE) || !add_part(self, NODE_CAPTURE)) {
        g_clear_pointer(&self, node_free);
    }
    return self;
}

void node_free(Node* self) {
    if (self) {
        remove_part(self, NODE_METERS);
        remove_part(self, NODE_CAPTURE);
        remove_part(self, NODE_SOURCE);
        g_free(self);
    }
}

void node_set_watched(Node* self, bool is_watched) {
    if (!is_watched || (!self->streams[NODE_METERS] && !add_part(self, NODE_METERS))) {
        remove_part(self, NODE_METERS);
    }
}

uint32_t node_id(const Node* self, NodePart part) {
    return self->streams[part] ? pw_stream_get_node_id(self->streams[part]) : GRAPH_NONE;
}

static enum pw_stream_state state_of(const Node* self, NodePart part) {
    return pw_stream_get_state(self->streams[part], NULL);
}

bool node_is_running(const Node* self) {
    return state_of(self, NODE_SOURCE) == PW_STREAM_STATE_STREAMING;
}

bool node_was_removed(const Node* self) {
    return state_of(self, NODE_SOURCE) <= PW_STREAM_STATE_UNCONNECTED ||
           state_of(self, NODE_CAPTURE) <= PW_STREAM_STATE_UNCONNECTED;
}
