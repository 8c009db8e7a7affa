/// Reads one value as people type it, in a preset or after a flag.
#include "settings/text.h"

#include <tacet/controls.h>

#include <math.h>
#include <string.h>

static bool read_name(const TacetValueInfo* info, const char* text, float* value) {
    static const char* const toggles[] = {"off", "on", "no", "yes", "false", "true", NULL};
    const char* const* names = info->kind == TACET_TOGGLE ? toggles : info->choices;
    for (unsigned index = 0; names && names[index]; ++index) {
        if (tacet_text_same(text, names[index])) {
            *value = (float)(info->kind == TACET_TOGGLE ? index % 2 : index);
            return true;
        }
    }
    return false;
}

static bool read_number(const TacetValueInfo* info, const char* text, float* value) {
    float number = 0;
    if (!tacet_text_number(&text, &number) || (*text && !tacet_text_same(text, info->unit))) {
        return false;
    }
    if (number < info->minimum || number > info->maximum ||
        (info->kind != TACET_NUMBER && number != roundf(number))) {
        return false;
    }
    *value = number;
    return true;
}

static void explain(const TacetValueInfo* info, TacetTextError* error) {
    if (info->kind == TACET_TOGGLE) {
        tacet_text_refuse(error, "on or off");
    } else if (info->kind == TACET_NUMBER) {
        tacet_text_refuse(error, "a number from %g to %g%s%s", (double)info->minimum,
                          (double)info->maximum, *info->unit ? " " : "", info->unit);
    } else {
        tacet_text_refuse(error, "%s", info->choices[0]);
        for (const char* const* choice = info->choices + 1; *choice; ++choice) {
            tacet_text_refuse(error, "%s%s", choice[1] ? ", " : " or ", *choice);
        }
    }
}

TacetStatus tacet_value_parse(const TacetValueInfo* info, const char* text, float* value,
                              TacetTextError* error) {
    if (read_name(info, text, value) || read_number(info, text, value)) {
        return TACET_OK;
    }
    *error = (TacetTextError){0};
    tacet_text_refuse(error, "%s takes ", info->symbol);
    explain(info, error);
    const bool comma = info->kind == TACET_NUMBER && strchr(text, ',');
    return tacet_text_refuse(error, ", not '%.40s'%s", text,
                             comma ? "; write decimals with a point" : "");
}
