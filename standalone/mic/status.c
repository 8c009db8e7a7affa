#include "mic/status.h"

#include "cli/messages.h"
#include "live/choice.h"
#include "live/display.h"

#include <json.h>
#include <stdio.h>

/// The others mean nothing on a virtual microphone, or are shown as bypass.
static bool is_shown(const Panel* panel, TacetControl control) {
    return control != TACET_ENABLED && control != TACET_LISTEN && control != TACET_LINK &&
           (control != TACET_MODEL || !panel->has_fixed_model);
}

static void print_control(const TacetValueInfo* info, float value) {
    printf("%-16s", info->label);
    if (info->kind == TACET_NUMBER) {
        printf("%g%s%s\n", (double)value, *info->unit ? " " : "", info->unit);
    } else {
        puts(info->kind == TACET_CHOICE ? info->choices[(size_t)value] : value > 0 ? "on" : "off");
    }
}

void status_print(const Instance* instance) {
    const Panel* panel = instance->panel;
    const InstanceInfo info = instance_info(instance);
    g_autofree char* description = printable(info.description);
    printf("%-16s%s\n", "State", display_state(panel->state));
    printf("%-16s%s\n", "Microphone", info.microphone[0] ? description : "none yet");
    printf("%-16s%s\n", "Server", info.server[0] ? info.server : "none yet");
    printf("%-16s%s\n", "Bypass", panel->controls[TACET_ENABLED] > 0 ? "off" : "on");
    printf("%-16s%.1f ms\n", "Latency", panel_engine_ms(panel));
    printf("%-16s%u\n", "Dropouts", panel->dropouts);
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const TacetValueInfo* about = tacet_control_info(control);
        const float value = panel->controls[control];
        if (is_shown(panel, control) && (about->in_presets || value != about->initial)) {
            print_control(about, value);
        }
    }
}

static json_object* new_number(double value) {
    g_autofree char* text = g_strdup_printf("%g", value);
    return json_object_new_double_s(value, text);
}

static json_object* new_text(const char* text) {
    g_autofree char* valid = g_utf8_make_valid(text, -1);
    return *text ? json_object_new_string(valid) : NULL;
}

static json_object* new_controls(const Panel* panel) {
    json_object* controls = need_memory(json_object_new_object());
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const TacetValueInfo* info = tacet_control_info(control);
        const float value = panel->controls[control];
        if (is_shown(panel, control)) {
            json_object_object_add(controls, info->symbol,
                                   info->kind == TACET_CHOICE
                                       ? new_text(info->choices[(size_t)value])
                                   : info->kind == TACET_TOGGLE ? json_object_new_boolean(value > 0)
                                                                : new_number((double)value));
        }
    }
    return controls;
}

static json_object* new_meters(const Panel* panel) {
    json_object* meters = need_memory(json_object_new_object());
    json_object_object_add(meters, "input_db", new_number((double)panel->input_db));
    json_object_object_add(meters, "output_db", new_number((double)panel->output_db));
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        if (meter != TACET_METER_LATENCY) {
            json_object_object_add(meters, tacet_meter_info(meter)->symbol,
                                   new_number((double)panel->meters[meter]));
        }
    }
    return meters;
}

static void add_state(json_object* status, const Instance* instance) {
    static const char* const states[] = {[RUN_STARTING] = "starting",
                                         [RUN_ACTIVE] = "running",
                                         [RUN_IDLE] = "idle",
                                         [RUN_WAITING] = "waiting"};
    const Panel* panel = instance->panel;
    const InstanceInfo info = instance_info(instance);
    json_object_object_add(status, "state", new_text(states[panel->state]));
    json_object_object_add(status, "microphone", new_text(info.microphone));
    json_object_object_add(status, "description", new_text(info.description));
    json_object_object_add(status, "server", new_text(info.server));
    json_object_object_add(status, "bypass",
                           json_object_new_boolean(panel->controls[TACET_ENABLED] == 0));
    json_object_object_add(status, "latency_ms", new_number(panel_engine_ms(panel)));
    json_object_object_add(status, "dropouts", json_object_new_int64(panel->dropouts));
    json_object_object_add(status, "controls", new_controls(panel));
    json_object_object_add(status, "meters", new_meters(panel));
}

void status_print_json(const Instance* instance) {
    json_object* status = need_memory(json_object_new_object());
    json_object_object_add(status, "running", json_object_new_boolean(instance != NULL));
    if (instance) {
        add_state(status, instance);
    }
    puts(json_object_to_json_string_ext(status, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(status);
}
