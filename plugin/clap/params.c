#include "plugin.h"

#include "core/host_values.h"
#include "core/text.h"

#include <stdio.h>

static uint32_t count(const clap_plugin_t* plugin) {
    const Plugin* self = plugin->plugin_data;
    return parameter_count(self->core.channels);
}

static bool get_info(const clap_plugin_t* plugin, uint32_t index, clap_param_info_t* out) {
    const Plugin* self = plugin->plugin_data;
    if (index >= count(plugin)) {
        return false;
    }
    const Parameter parameter = parameter_at(self->core.channels, index);
    const TacetValueInfo* info = parameter_info(parameter);
    *out = (clap_param_info_t){
        .id = host_id(parameter),
        .flags = CLAP_PARAM_IS_AUTOMATABLE,
        .min_value = (double)info->minimum,
        .max_value = (double)info->maximum,
        .default_value = (double)host_value(parameter, info->initial),
    };
    out->flags |= info->kind != TACET_NUMBER ? CLAP_PARAM_IS_STEPPED : 0;
    out->flags |= parameter == TACET_ENABLED ? CLAP_PARAM_IS_BYPASS : 0;
    snprintf(out->name, sizeof out->name, "%s", host_name(parameter).text);
    return true;
}

static bool get_value(const clap_plugin_t* plugin, clap_id id, double* value) {
    const Plugin* self = plugin->plugin_data;
    const Parameter parameter = host_parameter(id);
    if (parameter == PARAMETER_COUNT) {
        return false;
    }
    *value = (double)host_value(parameter, self->core.values[parameter]);
    return true;
}

static bool value_to_text(const clap_plugin_t* plugin, clap_id id, double value, char* text,
                          uint32_t size) {
    (void)plugin;
    const Parameter parameter = host_parameter(id);
    if (parameter == PARAMETER_COUNT) {
        return false;
    }
    snprintf(text, size, "%s", host_words(parameter, (float)value).text);
    return true;
}

static bool text_to_value(const clap_plugin_t* plugin, clap_id id, const char* text,
                          double* value) {
    (void)plugin;
    const Parameter parameter = host_parameter(id);
    TacetTextError error;
    float parsed = 0;
    if (parameter == PARAMETER_COUNT || !value_parse(parameter, text, &parsed, &error)) {
        return false;
    }
    *value = (double)parsed;
    return true;
}

void params_receive(Plugin* self, const clap_event_header_t* event) {
    if (event->space_id != CLAP_CORE_EVENT_SPACE_ID || event->type != CLAP_EVENT_PARAM_VALUE) {
        return;
    }
    const clap_event_param_value_t* change = (const clap_event_param_value_t*)event;
    const Parameter parameter = host_parameter(change->param_id);
    if (parameter != PARAMETER_COUNT) {
        core_edit(&self->core, parameter, host_value(parameter, (float)change->value));
    }
}

static void send_gesture(Plugin* self, const clap_output_events_t* out, Parameter parameter,
                         bool held) {
    Edit* edit = &self->edits[parameter];
    const clap_event_param_gesture_t event = {
        {sizeof event,
         .type = held ? CLAP_EVENT_PARAM_GESTURE_BEGIN : CLAP_EVENT_PARAM_GESTURE_END},
        host_id(parameter)};
    if (edit->host_sees_held != held) {
        edit->host_sees_held = held;
        out->try_push(out, &event.header);
    }
}

static void send_value(const Plugin* self, const clap_output_events_t* out, Parameter parameter) {
    const clap_event_param_value_t event = {
        .header = {sizeof event, .type = CLAP_EVENT_PARAM_VALUE},
        .param_id = host_id(parameter),
        .note_id = -1,
        .port_index = -1,
        .channel = -1,
        .key = -1,
        .value = (double)host_value(parameter, self->core.values[parameter]),
    };
    out->try_push(out, &event.header);
}

void params_send(Plugin* self, const clap_output_events_t* out) {
    if (!self->edited || !atomic_exchange(&self->edited, false)) {
        return;
    }
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        // Read first, so that a gesture's last value is sent before its end.
        const bool held = self->edits[parameter].held;
        if (atomic_exchange(&self->edits[parameter].changed, false)) {
            send_gesture(self, out, parameter, true);
            send_value(self, out, parameter);
        }
        if (!held) {
            send_gesture(self, out, parameter, false);
        }
    }
}

static void flush(const clap_plugin_t* plugin, const clap_input_events_t* in,
                  const clap_output_events_t* out) {
    Plugin* self = plugin->plugin_data;
    for (uint32_t index = 0; index < in->size(in); ++index) {
        params_receive(self, in->get(in, index));
    }
    params_send(self, out);
    plugin_report_changes(self);
}

const clap_plugin_params_t params_extension = {count,         get_info,      get_value,
                                               value_to_text, text_to_value, flush};
