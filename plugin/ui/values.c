#include "values.h"

#include <math.h>

double value_travel(Parameter control, float value) {
    if (control == TACET_FAULT_RATE) {
        return nearest_fault_step(value) / (FAULT_STEP_COUNT - 1.0);
    }
    const TacetValueInfo* info = parameter_info(control);
    return (double)((value - info->minimum) / (info->maximum - info->minimum));
}

static float rounded(Parameter control, double value, bool fine) {
    const double steps = fine ? 10 : 1;
    return parameter_clamp(control, (float)(round(value * steps) / steps));
}

float value_at_travel(Parameter control, double travel, bool fine) {
    const double bounded = fmin(fmax(travel, 0), 1);
    if (control == TACET_FAULT_RATE) {
        return fault_steps[lround(bounded * (FAULT_STEP_COUNT - 1))];
    }
    const TacetValueInfo* info = parameter_info(control);
    const double span = (double)(info->maximum - info->minimum);
    return rounded(control, (double)info->minimum + bounded * span, fine);
}

float value_nudged(Parameter control, float value, int direction, bool fine) {
    if (control == TACET_FAULT_RATE) {
        const double notch = direction / (FAULT_STEP_COUNT - 1.0);
        return value_at_travel(control, value_travel(control, value) + notch, fine);
    }
    const bool tenths = fine && parameter_info(control)->kind == TACET_NUMBER;
    return rounded(control, (double)value + direction * (tenths ? 0.1 : 1), tenths);
}

Words meter_words(TacetMeter meter, float value) {
    if (meter == TACET_METER_VOICE || meter == TACET_METER_MUSIC) {
        return number_words(100 * (double)value, 0, "%");
    }
    return number_words((double)value, 0, tacet_meter_info(meter)->unit);
}
