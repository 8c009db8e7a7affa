#include "../format.h"

#include "support/unit.h"
#include "vst3/api.h"

typedef struct {
    const struct v3_component_handler* handler;
    struct v3_component** component;
    struct v3_audio_processor** processor;
    struct v3_edit_controller** controller;
    unsigned channels;
    double rate_hz;
    bool processing, wants_restart;
    size_t latency;
    /// The last automation, which the main thread has yet to show the controller.
    bool is_unshown;
    v3_param_id id;
    int32_t frame;
    double value;
    const struct v3_param_changes* changes;
    const struct v3_param_value_queue* queue;
} Host;

typedef struct {
    const struct v3_bstream* functions;
    void* bytes;
} Stream;

static v3_result query_nothing(void* self, const v3_tuid iid, void** out) {
    (void)self;
    (void)iid;
    *out = NULL;
    return V3_NO_INTERFACE;
}

static uint32_t count_one(void* self) {
    (void)self;
    return 1;
}

static v3_result restart_component(void* handle, int32_t flags) {
    Host* self = handle;
    assert_false(self->processing); // That call belongs to the main thread.
    self->wants_restart |= (flags & V3_RESTART_LATENCY_CHANGED) != 0;
    return V3_OK;
}

static bool start(Host* self, double rate_hz) {
    struct v3_process_setup setup = {V3_REALTIME, V3_SAMPLE_32, 8192, rate_hz};
    if ((*self->processor)->setup_processing(self->processor, &setup) != V3_OK) {
        return false;
    }
    self->rate_hz = rate_hz;
    (*self->component)->set_active(self->component, true);
    self->latency = (*self->processor)->get_latency_samples(self->processor);
    (*self->processor)->set_processing(self->processor, true);
    return true;
}

static void stop(Host* self) {
    (*self->processor)->set_processing(self->processor, false);
    (*self->component)->set_active(self->component, false);
    self->wants_restart = false;
}

static void close_plugin(void* handle) {
    Host* self = handle;
    stop(self);
    (*self->component)->terminate(self->component);
    (*self->controller)->unref(self->controller);
    (*self->processor)->unref(self->processor);
    assert_int_equal((*self->component)->unref(self->component), 0);
    g_free(self);
}

static void* open_plugin(unsigned channels, double rate_hz) {
    static const struct v3_component_handler handler = {.query_interface = query_nothing,
                                                        .ref = count_one,
                                                        .unref = count_one,
                                                        .restart_component = restart_component};
    struct v3_plugin_factory** (*entry)(void) = NULL;
    *(void**)&entry = format_symbol(VST3_MODULE, "GetPluginFactory");
    struct v3_plugin_factory** factory = entry();
    struct v3_class_info info;
    assert_int_equal((*factory)->get_class_info(factory, (int32_t)channels - 1, &info), V3_OK);
    assert_memory_equal(info.class_id,
                        channels == 1 ? "TacetNR1\x1ckN\rMono" : "TacetNR2\x1ckN\rSter", 16);

    Host* self = g_new0(Host, 1);
    self->handler = &handler;
    self->channels = channels;
    assert_int_equal((*factory)->create_instance(factory, info.class_id, v3_component_iid,
                                                 (void**)&self->component),
                     V3_OK);
    struct v3_component** component = self->component;
    (*component)->initialize(component, NULL);
    (*component)->query_interface(component, v3_audio_processor_iid, (void**)&self->processor);
    (*component)->query_interface(component, v3_edit_controller_iid, (void**)&self->controller);
    (*self->controller)
        ->set_component_handler(self->controller, (struct v3_component_handler**)self);
    if (!start(self, rate_hz)) {
        close_plugin(self);
        return NULL;
    }
    return self;
}

static void restart(void* handle, double rate_hz) {
    stop(handle);
    assert_true(start(handle, rate_hz));
}

static int32_t has_one(void* self) {
    (void)self;
    return 1;
}

static struct v3_param_value_queue** get_queue(void* changes, int32_t index) {
    (void)index;
    return (struct v3_param_value_queue**)&OWNER(Host, changes, changes)->queue;
}

static v3_param_id get_id(void* queue) {
    return OWNER(Host, queue, queue)->id;
}

static v3_result get_point(void* queue, int32_t index, int32_t* frame, double* value) {
    assert_int_equal(index, 0);
    *frame = OWNER(Host, queue, queue)->frame;
    *value = OWNER(Host, queue, queue)->value;
    return V3_OK;
}

static void process(void* handle, float** in, float** out, uint32_t frames, const Change* change) {
    static const struct v3_param_changes changes = {.get_param_count = has_one,
                                                    .get_param_data = get_queue};
    static const struct v3_param_value_queue queue = {
        .get_param_id = get_id, .get_point_count = has_one, .get_point = get_point};
    Host* self = handle;
    if (change) {
        const float plain = change->control == TACET_ENABLED ? 1 - change->value : change->value;
        self->id = change->control;
        self->frame = (int32_t)change->frame;
        // Ardour keeps it as a float.
        self->value = (double)(plain / tacet_control_info(change->control)->maximum);
        self->changes = &changes;
        self->queue = &queue;
        self->is_unshown = true;
    }
    struct v3_audio_bus_buffers input = {(int32_t)self->channels, .channel_buffers_32 = in};
    struct v3_audio_bus_buffers output = {(int32_t)self->channels, .channel_buffers_32 = out};
    const int32_t buses = frames > 0;
    struct v3_process_data block = {V3_REALTIME,
                                    V3_SAMPLE_32,
                                    (int32_t)frames,
                                    buses,
                                    buses,
                                    buses ? &input : NULL,
                                    buses ? &output : NULL,
                                    change ? (struct v3_param_changes**)&self->changes : NULL};
    self->processing = true;
    assert_int_equal((*self->processor)->process(self->processor, &block), V3_OK);
    self->processing = false;
}

static size_t latency(void* handle) {
    Host* self = handle;
    if (self->is_unshown) {
        self->is_unshown = false;
        (*self->controller)->set_parameter_normalised(self->controller, self->id, self->value);
    }
    if (self->wants_restart) {
        restart(self, self->rate_hz);
    }
    return self->latency;
}

static double plain_of(const Host* self, v3_param_id id, double normalised) {
    return (*self->controller)->normalised_parameter_to_plain(self->controller, id, normalised);
}

static void narrow(char* text, const int16_t* wide) {
    do {
        *text++ = (char)*wide;
    } while (*wide++);
}

static bool list(void* handle, uint32_t index, Listing* listing) {
    const Host* self = handle;
    struct v3_edit_controller** controller = self->controller;
    struct v3_param_info info;
    const bool exists =
        (*controller)->get_parameter_info(controller, (int32_t)index, &info) == V3_OK;
    assert_int_equal(exists, (int32_t)index < (*controller)->get_parameter_count(controller));
    if (exists) {
        const v3_param_id id = info.param_id;
        *listing =
            (Listing){id,
                      "",
                      plain_of(self, id, 0),
                      plain_of(self, id, 1),
                      plain_of(self, id, info.default_normalised_value),
                      plain_of(self, id, (*controller)->get_parameter_normalised(controller, id)),
                      (info.flags & V3_PARAM_IS_BYPASS) != 0};
        narrow(listing->name, info.title);
    }
    return exists;
}

static double round_trip(void* handle, uint32_t id, double value, char* text) {
    const Host* self = handle;
    struct v3_edit_controller** controller = self->controller;
    v3_str_128 wide;
    value = (*controller)->plain_parameter_to_normalised(controller, id, value);
    assert_int_equal((*controller)->get_parameter_string_for_value(controller, id, value, wide),
                     V3_OK);
    assert_int_equal((*controller)->get_parameter_value_for_string(controller, id, wide, &value),
                     V3_OK);
    narrow(text, wide);
    return plain_of(self, id, value);
}

static v3_result write_bytes(void* stream, void* bytes, int32_t size, int32_t* count) {
    *count = (int32_t)state_write_some(((Stream*)stream)->bytes, bytes, (size_t)size);
    return V3_OK;
}

static v3_result read_bytes(void* stream, void* bytes, int32_t size, int32_t* count) {
    *count = (int32_t)state_read_some(((Stream*)stream)->bytes, bytes, (size_t)size);
    return V3_OK;
}

static const struct v3_bstream stream_functions = {.read = read_bytes, .write = write_bytes};

static GByteArray* save(void* handle) {
    const Host* self = handle;
    Stream stream = {&stream_functions, g_byte_array_new()};
    assert_int_equal((*self->component)->get_state(self->component, (struct v3_bstream**)&stream),
                     V3_OK);
    return stream.bytes;
}

static bool load(void* handle, const uint8_t* bytes, size_t size) {
    const Host* self = handle;
    Stream stream = {&stream_functions, &(StateReader){bytes, size}};
    return (*self->component)->set_state(self->component, (struct v3_bstream**)&stream) == V3_OK;
}

const Format vst3_format = {"VST3",  open_plugin, close_plugin, restart, process,
                            latency, list,        round_trip,   save,    load};
