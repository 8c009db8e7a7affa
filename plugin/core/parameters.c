#include "parameters.h"

#include <math.h>
#include <stdio.h>

// LADSPA hosts set controls by their place in this list, so a new one goes last.
static const Parameter order[] = {
    TACET_REDUCTION,  TACET_MODEL,   PARAMETER_OWN_MODEL, TACET_GATE,       TACET_DEREVERB,
    TACET_KEEP_MUSIC, TACET_ECONOMY, TACET_LISTEN,        TACET_LEARN,      TACET_USE_PROFILE,
    TACET_ENABLED,    TACET_GUARD,   TACET_FAULT_KIND,    TACET_FAULT_RATE, TACET_LINK,
};

_Static_assert(sizeof order / sizeof *order == PARAMETER_COUNT, "every parameter is listed");

static const TacetValueInfo own_model = {
    .symbol = "own_model",
    .label = "Use own model",
    .unit = "",
    .help = "Play the loaded model file, if there is one, in place of the built-in models",
    .kind = TACET_TOGGLE,
    .maximum = 1,
    .initial = 1,
};

const float fault_steps[FAULT_STEP_COUNT] = {0,      0.00001F, 0.0001F, 0.0002F, 0.0005F, 0.001F,
                                             0.002F, 0.005F,   0.01F,   0.02F,   0.05F,   0.1F,
                                             0.2F,   0.3F,     0.4F,    0.5F};

const TacetValueInfo* parameter_info(Parameter parameter) {
    return parameter == PARAMETER_OWN_MODEL ? &own_model : tacet_control_info(parameter);
}

float parameter_clamp(Parameter parameter, float value) {
    if (parameter == PARAMETER_OWN_MODEL) {
        return value <= 0 ? 0 : 1;
    }
    return tacet_control_clamp(parameter, value);
}

Parameters parameters_default(void) {
    Parameters defaults;
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        defaults.values[parameter] = parameter_info(parameter)->initial;
    }
    return defaults;
}

unsigned parameter_count(unsigned channels) {
    return PARAMETER_COUNT - (channels == 1 ? 1 : 0);
}

Parameter parameter_at(unsigned channels, unsigned index) {
    for (unsigned place = 0; channels == 1 && place <= index; ++place) {
        if (order[place] == TACET_LINK) {
            return order[index + 1];
        }
    }
    return order[index];
}

Words parameter_name(Parameter parameter) {
    const bool advanced =
        parameter == TACET_GUARD || parameter == TACET_FAULT_KIND || parameter == TACET_FAULT_RATE;
    Words words;
    snprintf(words.text, sizeof words.text, "%s%s", advanced ? "Advanced: " : "",
             parameter_info(parameter)->label);
    return words;
}

unsigned nearest_fault_step(float rate) {
    unsigned step = 0;
    while (step + 1 < FAULT_STEP_COUNT && rate > sqrtf(fault_steps[step] * fault_steps[step + 1])) {
        ++step;
    }
    return step;
}
