// The mono and stereo LV2 plugins: ports in, one denoiser, ports out.
#include "learner.h"
#include "notifier.h"
#include "ports.h"
#include "state.h"

#include <tacet/denoiser.h>

#include <lv2/core/lv2_util.h>
#include <lv2/log/logger.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    const float* in[TACET_MAX_CHANNELS];
    float* out[TACET_MAX_CHANNELS];
    const float* controls[TACET_CONTROL_COUNT];
    float* meters[TACET_METER_COUNT];
    float* profile;
    LV2_Atom_Sequence* notify;
} Buffers;

typedef struct {
    unsigned channels;
    TacetDenoiser* denoiser;
    Buffers buffers;
    TacetControls seen; ///< What the control ports last held.
    float readings[TACET_METER_COUNT];
    size_t reading_frames; ///< Until the meters are next read.
    Learner learner;
    Notifier notifier;
    StateUrids urids; ///< All 0 if the host maps no URIs, and then it has no state either.
    LV2_Log_Logger logger;
} Plugin;

static LV2_Handle instantiate(const LV2_Descriptor* descriptor, double rate_hz, const char* bundle,
                              const LV2_Feature* const* features) {
    (void)bundle;
    LV2_URID_Map* map = lv2_features_data(features, LV2_URID__map);
    LV2_Log_Logger logger;
    lv2_log_logger_init(&logger, map, lv2_features_data(features, LV2_LOG__log));

    const TacetSetup setup = {.rate_hz = rate_hz, .channels = plugin_channels(descriptor->URI)};
    Plugin* self = calloc(1, sizeof *self);
    const TacetStatus status = self ? tacet_denoiser_new(&setup, &self->denoiser) : TACET_NO_MEMORY;
    if (status != TACET_OK) {
        lv2_log_error(&logger, "Tacet cannot start at %g Hz: %s\n", rate_hz,
                      tacet_status_text(status));
        free(self);
        return NULL;
    }
    self->channels = setup.channels;
    self->seen = tacet_controls_default();
    self->logger = logger;
    learner_init(&self->learner, self->denoiser, self->channels, rate_hz);
    if (map) {
        self->urids = state_map_urids(map);
        notifier_init(&self->notifier, map, rate_hz);
    }
    return self;
}

static void connect_port(LV2_Handle handle, uint32_t index, void* buffer) TACET_REALTIME {
    Plugin* self = handle;
    if (index >= port_count(self->channels)) {
        return;
    }
    const Port port = port_at(self->channels, index);
    switch (port.role) {
    case PORT_AUDIO_IN:
        self->buffers.in[port.id] = buffer;
        break;
    case PORT_AUDIO_OUT:
        self->buffers.out[port.id] = buffer;
        break;
    case PORT_CONTROL:
        self->buffers.controls[port.id] = buffer;
        break;
    case PORT_METER:
        self->buffers.meters[port.id] = buffer;
        break;
    case PORT_PROFILE:
        self->buffers.profile = buffer;
        break;
    case PORT_NOTIFY:
        self->buffers.notify = buffer;
        break;
    }
}

// Ardour calls this on the audio thread.
static void activate(LV2_Handle handle) TACET_REALTIME {
    Plugin* self = handle;
    tacet_denoiser_reset(self->denoiser);
    learner_activate(&self->learner);
    self->reading_frames = 0;
}

static void read_controls(Plugin* self) {
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const float* port = self->buffers.controls[control];
        if (port && *port != self->seen.values[control]) {
            self->seen.values[control] = *port;
            if (control != TACET_LEARN) { // That one is the learner's.
                tacet_denoiser_set(self->denoiser, control, *port);
            }
        }
    }
}

// The meters move once a hop at most, and reading them would be much of a small block's work.
static void read_meters(Plugin* self, size_t frames) {
    if (frames < self->reading_frames) {
        self->reading_frames -= frames;
        return;
    }
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        self->readings[meter] = tacet_denoiser_meter(self->denoiser, meter);
    }
    self->reading_frames = tacet_denoiser_latency(self->denoiser);
}

static void write_meters(const Plugin* self) {
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        if (self->buffers.meters[meter]) {
            *self->buffers.meters[meter] = self->readings[meter];
        }
    }
    if (self->buffers.profile) {
        *self->buffers.profile = (float)learner_status(&self->learner);
    }
}

static void run(LV2_Handle handle, uint32_t frames) TACET_REALTIME {
    Plugin* self = handle;
    read_controls(self);
    learner_run(&self->learner, self->seen.values[TACET_LEARN] > 0, frames);
    if (frames > 0) {
        tacet_denoiser_process(self->denoiser, self->buffers.in, self->buffers.out, frames);
    }
    read_meters(self, frames);
    write_meters(self);
    notifier_run(&self->notifier, self->buffers.notify, &self->learner, frames);
}

static void cleanup(LV2_Handle handle) {
    Plugin* self = handle;
    tacet_denoiser_free(self->denoiser);
    free(self);
}

static LV2_State_Status save(LV2_Handle handle, LV2_State_Store_Function store,
                             LV2_State_Handle host, uint32_t flags,
                             const LV2_Feature* const* features) {
    (void)flags;
    (void)features;
    Plugin* self = handle;
    TacetProfileSet profiles;
    shelf_read(&self->learner.shelf, &profiles);
    return state_store(&self->urids, &profiles, store, host);
}

static LV2_State_Status restore(LV2_Handle handle, LV2_State_Retrieve_Function retrieve,
                                LV2_State_Handle host, uint32_t flags,
                                const LV2_Feature* const* features) {
    (void)flags;
    (void)features;
    Plugin* self = handle;
    if (state_is_preset(&self->urids, retrieve, host)) {
        return LV2_STATE_SUCCESS;
    }
    TacetProfileSet profiles;
    TacetTextError error;
    if (!state_retrieve(&self->urids, retrieve, host, self->channels, &profiles, &error)) {
        lv2_log_warning(&self->logger, "Tacet goes on without its saved noise profile: %s\n",
                        error.message);
    }
    shelf_restore(&self->learner.shelf, &profiles);
    return LV2_STATE_SUCCESS;
}

static const void* extension_data(const char* uri) {
    static const LV2_State_Interface state = {save, restore};
    return strcmp(uri, LV2_STATE__interface) == 0 ? &state : NULL;
}

LV2_SYMBOL_EXPORT const LV2_Descriptor* lv2_descriptor(uint32_t index) {
    static const LV2_Descriptor descriptors[] = {
        {MONO_URI, instantiate, connect_port, activate, run, NULL, cleanup, extension_data},
        {STEREO_URI, instantiate, connect_port, activate, run, NULL, cleanup, extension_data},
    };
    return index < 2 ? &descriptors[index] : NULL;
}
