// Joins the panel, the pointer and the window to an LV2 host.
#include "window.h"

#include <lv2/atom/util.h>
#include <lv2/core/lv2_util.h>
#include <lv2/options/options.h>
#include <lv2/parameters/parameters.h>
#include <lv2/ui/ui.h>
#include <lv2/urid/urid.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    LV2_URID object, vector, number, transfer, scale, rate, spectrum;
    LV2_URID curves[CURVE_COUNT];
} Urids;

typedef struct {
    LV2UI_Write_Function write;
    LV2UI_Controller controller;
    const LV2UI_Touch* touch;
    const LV2UI_Resize* resize;
    Urids urids; ///< All 0 if the host maps none, and then there is no spectrum.
    unsigned channels;
    double scale;
    Panel panel;
    Pointer pointer;
    ChildWindow window;
} Ui;

static Urids map_urids(const LV2_URID_Map* map) {
    Urids urids = {
        .object = map->map(map->handle, LV2_ATOM__Object),
        .vector = map->map(map->handle, LV2_ATOM__Vector),
        .number = map->map(map->handle, LV2_ATOM__Float),
        .transfer = map->map(map->handle, LV2_ATOM__eventTransfer),
        .scale = map->map(map->handle, LV2_UI__scaleFactor),
        .rate = map->map(map->handle, LV2_PARAMETERS__sampleRate),
        .spectrum = map->map(map->handle, SPECTRUM_URI),
    };
    const char* const curves[CURVE_COUNT] = SPECTRUM_CURVE_URIS;
    for (CurveKind curve = 0; curve < CURVE_COUNT; ++curve) {
        urids.curves[curve] = map->map(map->handle, curves[curve]);
    }
    return urids;
}

static void write_control(void* handle, TacetControl control, float value) {
    const Ui* self = handle;
    self->write(self->controller, port_index(self->channels, PORT_CONTROL, control), sizeof value,
                0, &value);
}

static void touch_control(void* handle, TacetControl control, bool grabbed) {
    const Ui* self = handle;
    if (self->touch) {
        self->touch->touch(self->touch->handle, port_index(self->channels, PORT_CONTROL, control),
                           grabbed);
    }
}

static void read_options(Ui* self, const LV2_Options_Option* options) {
    for (const LV2_Options_Option* option = options; option && option->key; ++option) {
        if (option->type != self->urids.number || option->size != sizeof(float) || !option->value) {
            continue;
        }
        const double value = (double)*(const float*)option->value;
        if (option->key == self->urids.scale && value > 0) {
            self->scale = fmin(fmax(value, 0.5), 4);
        } else if (option->key == self->urids.rate) {
            self->panel.rate_hz = value;
        }
    }
}

static void announce_size(const Ui* self) {
    if (self->resize) {
        self->resize->ui_resize(self->resize->handle, self->window.width, self->window.height);
    }
}

static LV2UI_Handle instantiate(const LV2UI_Descriptor* descriptor, const char* plugin,
                                const char* bundle, LV2UI_Write_Function write,
                                LV2UI_Controller controller, LV2UI_Widget* widget,
                                const LV2_Feature* const* features) {
    (void)descriptor;
    (void)bundle;
    const unsigned channels = plugin_channels(plugin);
    const Window parent = (Window)lv2_features_data(features, LV2_UI__parent);
    Ui* self = channels && parent ? malloc(sizeof *self) : NULL;
    if (!self) {
        return NULL;
    }
    const LV2_URID_Map* map = lv2_features_data(features, LV2_URID__map);
    *self = (Ui){
        .write = write,
        .controller = controller,
        .touch = lv2_features_data(features, LV2_UI__touch),
        .resize = lv2_features_data(features, LV2_UI__resize),
        .urids = map ? map_urids(map) : (Urids){0},
        .channels = channels,
        .scale = 1,
        .pointer = {.panel = &self->panel,
                    .host = self,
                    .write = write_control,
                    .touch = touch_control},
    };
    panel_init(&self->panel, channels);
    read_options(self, lv2_features_data(features, LV2_OPTIONS__options));
    if (!window_open(&self->window, parent, self->scale)) {
        free(self);
        return NULL;
    }
    announce_size(self);
    *widget = (LV2UI_Widget)self->window.id; // NOLINT(performance-no-int-to-ptr): as LV2 asks
    return self;
}

static void cleanup(LV2UI_Handle handle) {
    Ui* self = handle;
    window_close(&self->window);
    free(self);
}

static void read_number(Ui* self, Port port, float value) {
    if (port.role == PORT_CONTROL) {
        panel_set_control(&self->panel, port.id, value);
    } else if (port.role == PORT_METER) {
        panel_set_meter(&self->panel, port.id, value);
    } else if (port.role == PORT_PROFILE) {
        panel_set_profile(&self->panel, value);
    }
}

static void read_spectrum(Ui* self, const LV2_Atom_Object* object, uint32_t size) {
    if (size < sizeof *object || object->atom.size > size - sizeof object->atom ||
        object->atom.type != self->urids.object || object->body.otype != self->urids.spectrum) {
        return;
    }
    for (CurveKind curve = 0; curve < CURVE_COUNT; ++curve) {
        const LV2_Atom* atom = NULL;
        lv2_atom_object_get(object, self->urids.curves[curve], &atom, 0);
        if (atom && atom->type == self->urids.vector &&
            atom->size >= sizeof(LV2_Atom_Vector_Body)) {
            const size_t count = (atom->size - sizeof(LV2_Atom_Vector_Body)) / (2 * sizeof(float));
            panel_set_curve(&self->panel, curve, (const float*)((const LV2_Atom_Vector*)atom + 1),
                            count);
        }
    }
}

static void port_event(LV2UI_Handle handle, uint32_t index, uint32_t size, uint32_t format,
                       const void* buffer) {
    Ui* self = handle;
    if (format == 0 && size == sizeof(float) && index < port_count(self->channels)) {
        read_number(self, port_at(self->channels, index), *(const float*)buffer);
    } else if (format != 0 && format == self->urids.transfer) {
        read_spectrum(self, buffer, size);
    }
}

static int idle(LV2UI_Handle handle) {
    Ui* self = handle;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    window_read_events(&self->window, &self->pointer);
    panel_advance(&self->panel, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
    window_show(&self->window, &self->panel);
    return self->window.id == None;
}

static uint32_t get_options(LV2_Handle handle, LV2_Options_Option* options) {
    (void)handle;
    (void)options;
    return LV2_OPTIONS_ERR_BAD_KEY;
}

static uint32_t set_options(LV2_Handle handle, const LV2_Options_Option* options) {
    Ui* self = handle;
    read_options(self, options);
    if (self->scale != self->window.scale) {
        window_set_scale(&self->window, self->scale);
        announce_size(self);
    }
    self->panel.stale = EVERY_PART;
    return LV2_OPTIONS_SUCCESS;
}

static const void* extension_data(const char* uri) {
    static const LV2UI_Idle_Interface idling = {idle};
    static const LV2_Options_Interface options = {get_options, set_options};
    if (strcmp(uri, LV2_UI__idleInterface) == 0) {
        return &idling;
    }
    return strcmp(uri, LV2_OPTIONS__interface) == 0 ? &options : NULL;
}

LV2_SYMBOL_EXPORT const LV2UI_Descriptor* lv2ui_descriptor(uint32_t index) {
    static const LV2UI_Descriptor descriptor = {WINDOW_URI, instantiate, cleanup, port_event,
                                                extension_data};
    return index == 0 ? &descriptor : NULL;
}
