#include "values.h"

#include "../ports.h"

#include <math.h>
#include <stdio.h>

static unsigned nearest_fault_step(float rate) {
    unsigned step = 0;
    while (step + 1 < FAULT_STEP_COUNT && rate > sqrtf(fault_steps[step] * fault_steps[step + 1])) {
        ++step;
    }
    return step;
}

double value_travel(TacetControl control, float value) {
    if (control == TACET_FAULT_RATE) {
        return nearest_fault_step(value) / (FAULT_STEP_COUNT - 1.0);
    }
    const TacetValueInfo* info = tacet_control_info(control);
    return (double)((value - info->minimum) / (info->maximum - info->minimum));
}

static float rounded(TacetControl control, double value, bool fine) {
    const double steps = fine ? 10 : 1;
    return tacet_control_clamp(control, (float)(round(value * steps) / steps));
}

float value_at_travel(TacetControl control, double travel, bool fine) {
    const double bounded = fmin(fmax(travel, 0), 1);
    if (control == TACET_FAULT_RATE) {
        return fault_steps[lround(bounded * (FAULT_STEP_COUNT - 1))];
    }
    const TacetValueInfo* info = tacet_control_info(control);
    const double span = (double)(info->maximum - info->minimum);
    return rounded(control, (double)info->minimum + bounded * span, fine);
}

float value_nudged(TacetControl control, float value, int direction, bool fine) {
    if (control == TACET_FAULT_RATE) {
        const double notch = direction / (FAULT_STEP_COUNT - 1.0);
        return value_at_travel(control, value_travel(control, value) + notch, fine);
    }
    const bool tenths = fine && tacet_control_info(control)->kind == TACET_NUMBER;
    return rounded(control, (double)value + direction * (tenths ? 0.1 : 1), tenths);
}

static Words number_words(double value, int decimals, const char* unit) {
    Words words;
    const bool negative = round(value * pow(10, decimals)) < 0;
    snprintf(words.text, sizeof words.text, "%s%.*f%s%s", negative ? "−" : "", decimals,
             fabs(value), *unit ? " " : "", unit);
    return words;
}

Words value_words(TacetControl control, float value) {
    if (value == 0 && (control == TACET_GATE || control == TACET_FAULT_RATE)) {
        return (Words){"Off"};
    }
    if (control == TACET_FAULT_RATE) {
        const double decimals = ceil(-log10((double)value) - 0.001);
        const bool on_a_step = fault_steps[nearest_fault_step(value)] == value;
        return number_words((double)value, (int)fmin(decimals + (on_a_step ? 0 : 1), 9), "");
    }
    const bool whole = control == TACET_ECONOMY && value == roundf(value);
    return number_words((double)value, whole ? 0 : 1, tacet_control_info(control)->unit);
}

Words meter_words(TacetMeter meter, float value) {
    if (meter == TACET_METER_VOICE) {
        return number_words(100 * (double)value, 0, "%");
    }
    return number_words((double)value, 0, tacet_meter_info(meter)->unit);
}

Words choice_words(TacetControl control, unsigned choice) {
    const char* name = tacet_control_info(control)->choices[choice];
    Words words;
    snprintf(words.text, sizeof words.text, "%c%s", name[0] - 'a' + 'A', name + 1);
    return words;
}
