#include "host_values.h"

#include "text.h"

// Sessions store ids, so this one stays clear of controls yet to come.
enum { OWN_MODEL_ID = 100 };

uint32_t host_id(Parameter parameter) {
    return parameter == PARAMETER_OWN_MODEL ? OWN_MODEL_ID : parameter;
}

Parameter host_parameter(uint32_t id) {
    if (id < TACET_CONTROL_COUNT) {
        return id;
    }
    return id == OWN_MODEL_ID ? PARAMETER_OWN_MODEL : PARAMETER_COUNT;
}

Words host_name(Parameter parameter) {
    return parameter == TACET_ENABLED ? (Words){"Bypass"} : parameter_name(parameter);
}

float host_value(Parameter parameter, float value) {
    if (parameter == TACET_ENABLED) {
        return value >= 0.5F ? 0 : 1;
    }
    // Hosts interpolate switches as they do numbers.
    const bool toggle = parameter_info(parameter)->kind == TACET_TOGGLE;
    return parameter_clamp(parameter, toggle && value < 0.5F ? 0 : value);
}

Words host_words(Parameter parameter, float value) {
    const float ours = host_value(parameter, value);
    return value_words(parameter, parameter == TACET_ENABLED ? 1 - ours : ours);
}
