// A preset is refused with a cause, or holds only legal values, however its lines end.
#include "fuzz.h"

#include <tacet/preset.h>

#include <string.h>

static void require_same_from_windows(const uint8_t* bytes, size_t size,
                                      const TacetPreset* wanted) {
    char* text = malloc(2 * size + 1);
    require(text != NULL);
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            text[length++] = '\r';
        }
        text[length++] = (char)bytes[i];
    }
    TacetPreset preset;
    TacetTextError error;
    require(tacet_preset_parse(text, length, &preset, &error) == TACET_OK);
    require(strcmp(preset.label, wanted->label) == 0);
    for (int control = 0; control < TACET_CONTROL_COUNT; control++) {
        require(preset.controls.values[control] == wanted->controls.values[control]);
    }
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    TacetPreset preset;
    TacetTextError error = {0};
    if (tacet_preset_parse((const char*)bytes, size, &preset, &error) != TACET_OK) {
        require(strlen(error.message) > 0);
        return 0;
    }
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; control++) {
        const TacetValueInfo* info = tacet_control_info(control);
        const float value = preset.controls.values[control];
        require(value == (info->in_presets ? tacet_control_clamp(control, value) : info->initial));
    }
    require_same_from_windows(bytes, size, &preset);
    return 0;
}
