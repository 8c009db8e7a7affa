// The plugin's parameters as the host's main thread sees them.
#include "plugin.h"

#include "core/host_values.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

DEFINE_PLUGIN_UNKNOWN(controller)

static Plugin* plugin_of(void* interface) {
    return OWNER(Plugin, controller, interface);
}

void widen(int16_t* wide, size_t size, const char* text) {
    size_t length = 0;
    for (; text[length] && length + 1 < size; ++length) {
        wide[length] = (unsigned char)text[length];
    }
    wide[length] = 0;
}

Words narrow(const int16_t* wide) {
    Words words = {""};
    for (size_t index = 0; wide[index] && index + 1 < sizeof words.text; ++index) {
        words.text[index] = (char)(wide[index] > 0 && wide[index] <= '~' ? wide[index] : '?');
    }
    return words;
}

static double V3_API plain_to_normalised(void* interface, v3_param_id id, double plain) {
    (void)interface;
    const Parameter parameter = host_parameter(id);
    if (parameter == PARAMETER_COUNT) {
        return 0;
    }
    const TacetValueInfo* info = parameter_info(parameter);
    const double span = (double)(info->maximum - info->minimum);
    return fmin(fmax((plain - (double)info->minimum) / span, 0), 1);
}

static double V3_API normalised_to_plain(void* interface, v3_param_id id, double normalised) {
    (void)interface;
    const Parameter parameter = host_parameter(id);
    if (parameter == PARAMETER_COUNT) {
        return 0;
    }
    const TacetValueInfo* info = parameter_info(parameter);
    const double span = (double)(info->maximum - info->minimum);
    const double along = fmin(fmax(normalised, 0), 1);
    if (info->kind != TACET_NUMBER) {
        return fmin(floor(along * (span + 1)), span); // VST3 gives each step an equal share.
    }
    // Hosts keep these as floats. Rounding gives back exactly the 22 dB that was set.
    const double steps = span > 1 ? 1e3 : 1e6;
    return round(((double)info->minimum + along * span) * steps) / steps;
}

double to_normalised(Parameter parameter, float value) {
    return plain_to_normalised(NULL, host_id(parameter), (double)host_value(parameter, value));
}

float from_normalised(Parameter parameter, double normalised) {
    return host_value(parameter, (float)normalised_to_plain(NULL, host_id(parameter), normalised));
}

void plugin_report_latency(Plugin* self) {
    const size_t latency = self->latency;
    if (self->handler && self->told_latency > 0 &&
        atomic_exchange(&self->told_latency, latency) != latency) {
        (*self->handler)->restart_component(self->handler, V3_RESTART_LATENCY_CHANGED);
    }
}

void plugin_report_changes(Plugin* self) {
    self->latency = core_latency(&self->core, &self->shown);
    plugin_report_latency(self);
    struct v3_component_handler2** session = NULL;
    if (self->handler && core_take_unsaved(&self->core) &&
        (*self->handler)
                ->query_interface(self->handler, v3_component_handler2_iid, (void**)&session) ==
            V3_OK) {
        (*session)->set_dirty(session, true);
        (*session)->unref(session);
    }
}

static v3_result V3_API initialize(void* interface, struct v3_funknown** context) {
    (void)interface;
    (void)context;
    return V3_OK;
}

static v3_result V3_API set_component_handler(void* interface,
                                              struct v3_component_handler** handler) {
    Plugin* self = plugin_of(interface);
    if (handler) {
        (*handler)->ref(handler);
    }
    if (self->handler) {
        (*self->handler)->unref(self->handler);
    }
    self->handler = handler;
    return V3_OK;
}

static v3_result V3_API terminate(void* interface) {
    return set_component_handler(interface, NULL);
}

/// The component has all the state, and is this same object.
static v3_result V3_API skip_state(void* interface, struct v3_bstream** stream) {
    (void)interface;
    (void)stream;
    return V3_OK;
}

static int32_t V3_API get_parameter_count(void* interface) {
    return (int32_t)parameter_count(plugin_of(interface)->core.channels);
}

static v3_result V3_API get_parameter_info(void* interface, int32_t index,
                                           struct v3_param_info* out) {
    if (index < 0 || index >= get_parameter_count(interface)) {
        return V3_INVALID_ARG;
    }
    const Parameter parameter = parameter_at(plugin_of(interface)->core.channels, (unsigned)index);
    const TacetValueInfo* info = parameter_info(parameter);
    *out = (struct v3_param_info){
        .param_id = host_id(parameter),
        .step_count = info->kind == TACET_NUMBER ? 0 : (int32_t)info->maximum,
        .default_normalised_value = to_normalised(parameter, info->initial),
        .flags = V3_PARAM_CAN_AUTOMATE | (info->kind == TACET_CHOICE ? V3_PARAM_IS_LIST : 0) |
                 (parameter == TACET_ENABLED ? V3_PARAM_IS_BYPASS : 0),
    };
    widen(out->title, 128, host_name(parameter).text);
    widen(out->short_title, 128, host_name(parameter).text);
    widen(out->units, 128, info->unit);
    return V3_OK;
}

static v3_result V3_API value_to_string(void* interface, v3_param_id id, double normalised,
                                        v3_str_128 text) {
    const Parameter parameter = host_parameter(id);
    if (parameter == PARAMETER_COUNT) {
        return V3_INVALID_ARG;
    }
    Words words = host_words(parameter, (float)normalised_to_plain(interface, id, normalised));
    words.text[strcspn(words.text, " ")] = '\0'; // The host adds the unit.
    widen(text, 128, words.text);
    return V3_OK;
}

static v3_result V3_API string_to_value(void* interface, v3_param_id id, int16_t* text,
                                        double* normalised) {
    const Parameter parameter = host_parameter(id);
    TacetTextError error;
    float value = 0;
    if (parameter == PARAMETER_COUNT ||
        !value_parse(parameter, narrow(text).text, &value, &error)) {
        return V3_FALSE;
    }
    *normalised = plain_to_normalised(interface, id, (double)value);
    return V3_OK;
}

static double V3_API get_normalised(void* interface, v3_param_id id) {
    const Parameter parameter = host_parameter(id);
    return parameter == PARAMETER_COUNT
               ? 0
               : to_normalised(parameter, plugin_of(interface)->shown.values[parameter]);
}

static v3_result V3_API set_normalised(void* interface, v3_param_id id, double normalised) {
    Plugin* self = plugin_of(interface);
    const Parameter parameter = host_parameter(id);
    if (parameter == PARAMETER_COUNT) {
        return V3_INVALID_ARG;
    }
    self->shown.values[parameter] = from_normalised(parameter, normalised);
    plugin_report_changes(self);
    return V3_OK;
}

static struct v3_plugin_view** V3_API create_view(void* interface, const char* name) {
#ifdef HAS_WINDOW
    return name && strcmp(name, "editor") == 0 ? view_new(plugin_of(interface)) : NULL;
#else
    (void)interface;
    (void)name;
    return NULL;
#endif
}

const struct v3_edit_controller controller_functions = {
    UNKNOWN_OF(controller),
    .initialize = initialize,
    .terminate = terminate,
    .set_component_state = skip_state,
    .set_state = skip_state,
    .get_state = skip_state,
    .get_parameter_count = get_parameter_count,
    .get_parameter_info = get_parameter_info,
    .get_parameter_string_for_value = value_to_string,
    .get_parameter_value_for_string = string_to_value,
    .normalised_parameter_to_plain = normalised_to_plain,
    .plain_parameter_to_normalised = plain_to_normalised,
    .get_parameter_normalised = get_normalised,
    .set_parameter_normalised = set_normalised,
    .set_component_handler = set_component_handler,
    .create_view = create_view,
};
