#include "text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Words number_words(double value, int decimals, const char* unit) {
    Words words;
    const bool negative = round(value * pow(10, decimals)) < 0;
    snprintf(words.text, sizeof words.text, "%s%.*f%s%s", negative ? "−" : "", decimals,
             fabs(value), *unit ? " " : "", unit);
    return words;
}

static bool can_be_off(Parameter parameter) {
    return parameter_info(parameter)->kind == TACET_NUMBER &&
           parameter_info(parameter)->initial == 0;
}

static Words fault_rate_words(float rate) {
    const double decimals = ceil(-log10((double)rate) - 0.001);
    const bool on_a_step = fault_steps[nearest_fault_step(rate)] == rate;
    return number_words((double)rate, (int)fmin(decimals + (on_a_step ? 0 : 1), 9), "");
}

Words value_words(Parameter parameter, float value) {
    const TacetValueInfo* info = parameter_info(parameter);
    if (info->kind == TACET_CHOICE) {
        const char* name = info->choices[(unsigned)value];
        Words words;
        snprintf(words.text, sizeof words.text, "%c%s", name[0] - 'a' + 'A', name + 1);
        return words;
    }
    if (info->kind == TACET_TOGGLE || (value == 0 && can_be_off(parameter))) {
        return value > 0 ? (Words){"On"} : (Words){"Off"};
    }
    if (parameter == TACET_FAULT_RATE) {
        return fault_rate_words(value);
    }
    const bool whole = parameter == TACET_ECONOMY && value == roundf(value);
    return number_words((double)value, whole ? 0 : 1, info->unit);
}

bool value_parse(Parameter parameter, const char* text, float* value, TacetTextError* error) {
    Words typed;
    snprintf(typed.text, sizeof typed.text, "%s", text);
    char* comma = strchr(typed.text, ','); // As the host's locale may write it.
    if (comma) {
        *comma = '.';
    }
    TacetValueInfo info = *parameter_info(parameter);
    info.symbol = info.label;
    if (can_be_off(parameter)) {
        static const char* const off[] = {"off", NULL};
        info.choices = off;
    }
    return tacet_value_parse(&info, typed.text, value, error) == TACET_OK;
}
