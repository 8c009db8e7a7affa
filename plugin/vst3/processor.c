// The plugin's audio, and the automation that comes with it.
#include "plugin.h"

#include "core/host_values.h"

DEFINE_PLUGIN_UNKNOWN(processor)
DEFINE_PLUGIN_UNKNOWN(requirements)

/// The next point of one parameter's automation in this block.
typedef struct {
    struct v3_param_value_queue** queue;
    Parameter parameter;
    int32_t index, count;
    int32_t frame; ///< INT32_MAX after the last point.
    double value;
} Lane;

static Plugin* plugin_of(void* interface) {
    return OWNER(Plugin, processor, interface);
}

static v3_speaker_arrangement speakers(const Plugin* self) {
    return self->core.channels == 1 ? V3_SPEAKER_M : V3_SPEAKER_L | V3_SPEAKER_R;
}

static v3_result V3_API set_bus_arrangements(void* interface, v3_speaker_arrangement* in,
                                             int32_t inputs, v3_speaker_arrangement* out,
                                             int32_t outputs) {
    const int channels = (int)plugin_of(interface)->core.channels;
    return inputs == 1 && outputs == 1 && __builtin_popcountll(*in) == channels &&
                   __builtin_popcountll(*out) == channels
               ? V3_TRUE
               : V3_FALSE;
}

static v3_result V3_API get_bus_arrangement(void* interface, int32_t direction, int32_t index,
                                            v3_speaker_arrangement* arrangement) {
    (void)direction;
    *arrangement = speakers(plugin_of(interface));
    return index == 0 ? V3_OK : V3_INVALID_ARG;
}

static v3_result V3_API can_process_sample_size(void* interface, int32_t size) {
    (void)interface;
    return size == V3_SAMPLE_32 ? V3_TRUE : V3_FALSE;
}

static uint32_t V3_API get_latency_samples(void* interface) {
    Plugin* self = plugin_of(interface);
    const size_t latency = self->latency;
    self->told_latency = latency;
    return (uint32_t)latency;
}

/// Returns true if the sound's latency is new.
static bool follow_latency(Plugin* self) {
    const Parameters parameters = core_parameters(&self->core);
    const size_t latency = core_latency(&self->core, &parameters);
    if (latency == self->sounding_latency) {
        return false;
    }
    self->latency = self->sounding_latency = latency;
    return true;
}

static v3_result V3_API setup_processing(void* interface, struct v3_process_setup* setup) {
    Plugin* self = plugin_of(interface);
    if (setup->symbolic_sample_size != V3_SAMPLE_32 ||
        core_prepare(&self->core, setup->sample_rate) != TACET_OK) {
        return V3_FALSE;
    }
    follow_latency(self);
    return V3_OK;
}

// Hosts may call this on the audio thread, and do so for a flush.
static v3_result V3_API set_processing(void* interface, v3_bool on) TACET_REALTIME {
    Core* core = &plugin_of(interface)->core;
    if (on && core->builtin) {
        core_reset(core);
    }
    return V3_OK;
}

static void next_point(Lane* lane) {
    if (lane->index >= lane->count ||
        (*lane->queue)->get_point(lane->queue, lane->index++, &lane->frame, &lane->value) !=
            V3_OK) {
        lane->frame = INT32_MAX;
    }
}

static size_t find_lanes(struct v3_param_changes** changes, Lane* lanes) {
    const int32_t queues = changes ? (*changes)->get_param_count(changes) : 0;
    size_t count = 0;
    for (int32_t index = 0; index < queues && count < PARAMETER_COUNT; ++index) {
        struct v3_param_value_queue** queue = (*changes)->get_param_data(changes, index);
        const Parameter parameter =
            queue ? host_parameter((*queue)->get_param_id(queue)) : PARAMETER_COUNT;
        if (parameter != PARAMETER_COUNT) {
            lanes[count] = (Lane){queue, parameter, .count = (*queue)->get_point_count(queue)};
            next_point(&lanes[count++]);
        }
    }
    return count;
}

/// Returns the lane whose point comes first, or NULL.
static Lane* earliest(Lane* lanes, size_t count) {
    Lane* first = NULL;
    for (Lane* lane = lanes; lane < lanes + count; ++lane) {
        first = lane->frame < (first ? first->frame : INT32_MAX) ? lane : first;
    }
    return first;
}

static bool fits(const Plugin* self, const struct v3_audio_bus_buffers* buses, int32_t count) {
    return count > 0 && buses->channel_buffers_32 &&
           buses->num_channels >= (int32_t)self->core.channels;
}

static v3_result V3_API process(void* interface, struct v3_process_data* block) TACET_REALTIME {
    Plugin* self = plugin_of(interface);
    if (!self->core.builtin || block->symbolic_sample_size != V3_SAMPLE_32) {
        return V3_NOT_INITIALIZED;
    }
    // A block with no buffers only delivers parameters.
    const bool has_audio = block->nframes > 0 &&
                           fits(self, block->inputs, block->num_input_buses) &&
                           fits(self, block->outputs, block->num_output_buses);
    const int32_t frames = has_audio ? block->nframes : 0;
    const float* const* in =
        has_audio ? (const float* const*)block->inputs->channel_buffers_32 : NULL;
    float* const* out = has_audio ? block->outputs->channel_buffers_32 : NULL;
    Lane lanes[PARAMETER_COUNT];
    const size_t count = find_lanes(block->input_params, lanes);
    int32_t done = 0;
    for (Lane* lane = earliest(lanes, count); lane; lane = earliest(lanes, count)) {
        const int32_t frame = lane->frame < frames ? lane->frame : frames;
        if (frame > done) {
            core_process(&self->core, in, out, (size_t)done, (size_t)frame);
            done = frame;
        }
        core_edit(&self->core, lane->parameter, from_normalised(lane->parameter, lane->value));
        next_point(lane);
    }
    core_process(&self->core, in, out, (size_t)done, (size_t)frames);
    if (has_audio) {
        block->outputs->channel_silence_bitset = 0;
    }
    // Other hosts must hear of it on the main thread, when they update the controller. Ardour does
    // that only while the window is open, and takes the call on its audio thread.
    if (follow_latency(self) && self->host_is_ardour) {
        plugin_report_latency(self);
    }
    return V3_OK;
}

static uint32_t V3_API get_tail_samples(void* interface) {
    return (uint32_t)plugin_of(interface)->latency;
}

static uint32_t V3_API need_no_context(void* interface) {
    (void)interface;
    return 0;
}

const struct v3_audio_processor processor_functions = {
    UNKNOWN_OF(processor),
    .set_bus_arrangements = set_bus_arrangements,
    .get_bus_arrangement = get_bus_arrangement,
    .can_process_sample_size = can_process_sample_size,
    .get_latency_samples = get_latency_samples,
    .setup_processing = setup_processing,
    .set_processing = set_processing,
    .process = process,
    .get_tail_samples = get_tail_samples,
};

const struct v3_process_context_requirements requirements_functions = {
    UNKNOWN_OF(requirements),
    .get_process_context_requirements = need_no_context,
};
