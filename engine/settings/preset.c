#include <tacet/preset.h>

#include "settings/builtin_presets.h"
#include "settings/text.h"

#include <string.h>

static const struct {
    const char* name;
    const char* text;
} builtins[] = {TACET_BUILTIN_PRESETS};

typedef struct {
    TacetPreset preset;
    bool is_set[TACET_CONTROL_COUNT];
    TacetTextError* error;
} Reader;

static TacetStatus refuse_key(const char* key, TacetTextError* error) {
    tacet_text_refuse(error,
                      "a preset cannot set '%.40s'; its keys are version, label, description", key);
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        if (tacet_control_info(control)->in_presets) {
            tacet_text_refuse(error, ", %s", tacet_control_info(control)->symbol);
        }
    }
    return TACET_BAD_TEXT;
}

static TacetStatus read_control(Reader* self, const char* key, const char* value) {
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const TacetValueInfo* info = tacet_control_info(control);
        if (!info->in_presets || !tacet_text_same(key, info->symbol)) {
            continue;
        }
        if (self->is_set[control]) {
            return tacet_text_refuse(self->error, "%s is set twice", info->symbol);
        }
        self->is_set[control] = true;
        const unsigned line = self->error->line;
        const TacetStatus status =
            tacet_value_parse(info, value, &self->preset.controls.values[control], self->error);
        self->error->line = line;
        return status;
    }
    return refuse_key(key, self->error);
}

static TacetStatus read_words(char* field, size_t size, const char* value, TacetTextError* error) {
    if (strlen(value) >= size) {
        return tacet_text_refuse(error, "the value is over %d bytes", (int)size - 1);
    }
    memcpy(field, value, strlen(value) + 1);
    return TACET_OK;
}

static char* unquote(char* value) {
    const size_t length = strlen(value);
    if (length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0]) {
        value[length - 1] = '\0';
        return value + 1;
    }
    return value;
}

static TacetStatus read_line(Reader* self, char* line) {
    char* equals = strchr(line, '=');
    if (!equals) {
        return tacet_text_refuse(self->error, "expected 'key = value', not '%.40s'", line);
    }
    *equals = '\0';
    const char* key = tacet_text_trim(line);
    const char* value = unquote(tacet_text_trim(equals + 1));
    TacetPreset* preset = &self->preset;
    if (tacet_text_same(key, "version")) {
        return tacet_text_check_version(value, self->error);
    }
    if (tacet_text_same(key, "label")) {
        return read_words(preset->label, sizeof preset->label, value, self->error);
    }
    if (tacet_text_same(key, "description")) {
        return read_words(preset->description, sizeof preset->description, value, self->error);
    }
    return read_control(self, key, value);
}

TacetStatus tacet_preset_parse(const char* text, size_t size, TacetPreset* preset,
                               TacetTextError* error) {
    Reader reader = {.preset.controls = tacet_controls_default(), .error = error};
    TacetLines lines = tacet_lines_open(text, size, error);
    bool is_empty = true;
    for (char* line = tacet_lines_next(&lines); line; line = tacet_lines_next(&lines)) {
        lines.status = read_line(&reader, line);
        is_empty = false;
    }
    if (lines.status != TACET_OK) {
        return lines.status;
    }
    if (is_empty) {
        error->line = 0;
        return tacet_text_refuse(error, "the preset is empty");
    }
    *preset = reader.preset;
    return TACET_OK;
}

const char* tacet_preset_name(size_t index) {
    return index < sizeof builtins / sizeof *builtins ? builtins[index].name : NULL;
}

bool tacet_preset_builtin(const char* name, TacetPreset* preset) {
    for (size_t index = 0; tacet_preset_name(index); ++index) {
        if (tacet_text_same(name, builtins[index].name)) {
            TacetTextError error;
            const char* text = builtins[index].text;
            return tacet_preset_parse(text, strlen(text), preset, &error) == TACET_OK;
        }
    }
    return false;
}
