// Joins the editor to an LV2 host.
#include "ports.h"
#include "ui/editor.h"
#include "urids.h"

#include <lv2/atom/util.h>
#include <lv2/core/lv2_util.h>
#include <lv2/options/options.h>
#include <lv2/ui/ui.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    LV2UI_Write_Function write;
    LV2UI_Controller controller;
    const LV2UI_Touch* touch;
    const LV2UI_Resize* resize;
    Urids urids;
    unsigned channels;
    double scale, rate_hz;
    bool has_asked; ///< For the model file.
    Editor* editor;
} Ui;

static void write_control(void* handle, Parameter parameter, float value) {
    const Ui* self = handle;
    const uint32_t port = port_index(self->channels, PORT_CONTROL, parameter);
    self->write(self->controller, port, sizeof value, 0, &value);
}

static void touch_control(void* handle, Parameter parameter, bool grabbed) {
    const Ui* self = handle;
    if (self->touch) {
        const uint32_t port = port_index(self->channels, PORT_CONTROL, parameter);
        self->touch->touch(self->touch->handle, port, grabbed);
    }
}

/// Sends the plugin a model file to load or, with NULL, asks which one it has.
static void send_request(void* handle, const char* path) {
    Ui* self = handle;
    if (!self->urids.transfer) {
        return;
    }
    LV2_Atom_Forge* forge = &self->urids.forge;
    _Alignas(uint64_t) LV2_Atom atoms[MODEL_MESSAGE_BYTES / sizeof(LV2_Atom)];
    lv2_atom_forge_set_buffer(forge, (uint8_t*)atoms, sizeof atoms);
    if (path) {
        forge_model_set(&self->urids, path, NULL);
    } else {
        LV2_Atom_Forge_Frame frame;
        lv2_atom_forge_object(forge, &frame, 0, self->urids.get);
        lv2_atom_forge_pop(forge, &frame);
    }
    self->write(self->controller, port_index(self->channels, PORT_REQUESTS, 0), forge->offset,
                self->urids.transfer, atoms);
}

static void read_options(Ui* self, const LV2_Options_Option* options) {
    for (const LV2_Options_Option* option = options; option && option->key; ++option) {
        if (option->type != self->urids.forge.Float || option->size != sizeof(float) ||
            !option->value) {
            continue;
        }
        const double value = (double)*(const float*)option->value;
        if (option->key == self->urids.scale) {
            self->scale = value;
        } else if (option->key == self->urids.rate) {
            self->rate_hz = value;
        }
    }
}

static void announce_size(const Ui* self) {
    if (self->resize) {
        const EditorSize size = editor_size(self->scale);
        self->resize->ui_resize(self->resize->handle, size.width, size.height);
    }
}

static LV2UI_Handle instantiate(const LV2UI_Descriptor* descriptor, const char* plugin,
                                const char* bundle, LV2UI_Write_Function write,
                                LV2UI_Controller controller, LV2UI_Widget* widget,
                                const LV2_Feature* const* features) {
    (void)descriptor;
    (void)bundle;
    const unsigned channels = plugin_channels(plugin);
    const uintptr_t parent = (uintptr_t)lv2_features_data(features, LV2_UI__parent);
    Ui* self = channels && parent ? malloc(sizeof *self) : NULL;
    if (!self) {
        return NULL;
    }
    *self = (Ui){
        .write = write,
        .controller = controller,
        .touch = lv2_features_data(features, LV2_UI__touch),
        .resize = lv2_features_data(features, LV2_UI__resize),
        .urids = urids_map(lv2_features_data(features, LV2_URID__map)),
        .channels = channels,
    };
    read_options(self, lv2_features_data(features, LV2_OPTIONS__options));
    self->editor = editor_open(channels, parent, self->scale,
                               (PanelHost){self, write_control, touch_control, send_request});
    if (!self->editor) {
        free(self);
        return NULL;
    }
    announce_size(self);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): as LV2 asks
    *widget = (LV2UI_Widget)editor_native_view(self->editor);
    return self;
}

static void cleanup(LV2UI_Handle handle) {
    Ui* self = handle;
    editor_close(self->editor);
    free(self);
}

static void read_number(Panel* panel, Port port, float value) {
    if (port.role == PORT_CONTROL) {
        panel_set_control(panel, port.id, value);
    } else if (port.role == PORT_METER) {
        panel_set_meter(panel, port.id, value);
    } else if (port.role == PORT_PROFILE) {
        panel_set_profile(panel, value);
    }
}

/// Returns the floats under a key and sets `*count`, or returns NULL.
static const float* read_vector(const Urids* urids, const LV2_Atom_Object* object, LV2_URID key,
                                size_t* count) {
    const LV2_Atom_Vector* vector = NULL;
    lv2_atom_object_get(object, key, &vector, 0);
    if (!vector || vector->atom.type != urids->forge.Vector ||
        vector->atom.size < sizeof vector->body) {
        return NULL;
    }
    *count = (vector->atom.size - sizeof vector->body) / sizeof(float);
    return (const float*)(vector + 1);
}

static void read_spectrum(const Urids* urids, Panel* panel, const LV2_Atom_Object* object) {
    size_t count = 0;
    for (CurveKind curve = 0; curve < CURVE_COUNT; ++curve) {
        const float* points = read_vector(urids, object, urids->curves[curve], &count);
        if (points) {
            panel_set_curve(panel, curve, points, points + count / 2, count / 2);
        }
    }
    const float* peaks = read_vector(urids, object, urids->peaks, &count);
    if (peaks && count == SIDE_COUNT) {
        panel_set_peaks(panel, peaks);
    }
}

static void read_message(const Urids* urids, Panel* panel, const LV2_Atom_Object* object,
                         uint32_t size) {
    if (size < sizeof *object || object->atom.size > size - sizeof object->atom ||
        object->atom.type != urids->forge.Object) {
        return;
    }
    const char* path = read_model_set(urids, object);
    if (path) {
        const LV2_Atom* atom = NULL;
        lv2_atom_object_get(object, urids->model_message, &atom, 0);
        const char* message = atom_text(atom, urids->forge.String);
        if (message) { // Without one, it is a request that the host has echoed.
            panel_set_model(panel, path, message);
        }
    } else if (object->body.otype == urids->spectrum) {
        read_spectrum(urids, panel, object);
    }
}

static void port_event(LV2UI_Handle handle, uint32_t index, uint32_t size, uint32_t format,
                       const void* buffer) {
    Ui* self = handle;
    Panel* panel = editor_panel(self->editor);
    if (format == 0 && size == sizeof(float) && index < port_count(self->channels)) {
        read_number(panel, port_at(self->channels, index), *(const float*)buffer);
    } else if (format != 0 && format == self->urids.transfer) {
        read_message(&self->urids, panel, buffer, size);
    }
}

static int idle(LV2UI_Handle handle) {
    Ui* self = handle;
    if (!self->has_asked) {
        self->has_asked = true;
        send_request(self, NULL);
    }
    panel_set_rate(editor_panel(self->editor), self->rate_hz);
    return !editor_idle(self->editor);
}

static uint32_t get_options(LV2_Handle handle, LV2_Options_Option* options) {
    (void)handle;
    (void)options;
    return LV2_OPTIONS_ERR_BAD_KEY;
}

static uint32_t set_options(LV2_Handle handle, const LV2_Options_Option* options) {
    Ui* self = handle;
    const double before = self->scale;
    read_options(self, options);
    if (self->scale != before) {
        editor_set_scale(self->editor, self->scale);
        announce_size(self);
    }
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
