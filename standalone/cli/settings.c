#include "cli/settings.h"

#include "audio/inputs.h"
#include "cli/messages.h"

#include <tacet/preset.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 20, OTHER_FLAGS = 5 };

/// What was typed for one control.
typedef struct {
    const char* name;
    const char* text;
    bool on;
    bool off;
} ControlFlag;

typedef struct {
    char* bytes;
    size_t size;
} Contents;

static Contents read_file(const char* path) {
    FILE* file = fopen(path, "rb");
    if (!file) {
        exit(fail("%s: %s", path, strerror(errno)));
    }
    inputs_add(path);
    Contents contents = {keep_until_exit(malloc(MAX_FILE_BYTES + 1)), 0};
    contents.size = fread(contents.bytes, 1, MAX_FILE_BYTES + 1, file);
    if (ferror(file)) {
        exit(fail("%s: %s", path, strerror(errno)));
    }
    fclose(file);
    if (contents.size > MAX_FILE_BYTES) {
        exit(fail("%s: over 1 MiB, so not a preset, a profile or a model", path));
    }
    return contents;
}

static int refuse_text(const char* path, const TacetTextError* error) {
    return error->line ? fail("%s:%u: %s", path, error->line, error->message)
                       : fail("%s: %s", path, error->message);
}

static const char* preset_names(void) {
    const char* list = tacet_preset_name(0);
    for (size_t index = 1; tacet_preset_name(index); ++index) {
        list = keep_until_exit(format_text("%s, %s", list, tacet_preset_name(index)));
    }
    return list;
}

static bool names_a_model(const Contents* preset) {
    g_autofree char* text = g_strndup(preset->bytes, preset->size);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    bool found = false;
    for (char** line = lines; *line; ++line) {
        const char* key = *line + strspn(*line, " \t\xEF\xBB\xBF");
        found = found || g_str_has_prefix(key, "model");
    }
    return found;
}

static TacetControls load_preset(const char* name, float default_model) {
    TacetPreset preset;
    if (tacet_preset_builtin(name, &preset)) {
        return preset.controls;
    }
    if (!strpbrk(name, "./") && access(name, F_OK) != 0) {
        exit(refuse_usage("--preset takes %s or a file, not '%s'", preset_names(), name));
    }
    const Contents file = read_file(name);
    TacetTextError error;
    if (tacet_preset_parse(file.bytes, file.size, &preset, &error) != TACET_OK) {
        exit(refuse_text(name, &error));
    }
    if (!names_a_model(&file)) {
        preset.controls.values[TACET_MODEL] = default_model;
    }
    return preset.controls;
}

static void load_profiles(Settings* self) {
    const Contents file = read_file(self->profile_path);
    TacetTextError error;
    if (tacet_profile_parse(file.bytes, file.size, &self->profiles, &error) != TACET_OK) {
        exit(refuse_text(self->profile_path, &error));
    }
}

TacetModel* settings_read_model(const char* path) {
    const Contents file = read_file(path);
    TacetModel* model = NULL;
    const TacetStatus status = tacet_model_parse(file.bytes, file.size, &model);
    if (status != TACET_OK) {
        exit(fail("%s: %s", path, tacet_status_text(status)));
    }
    return model;
}

static void load_model(Settings* self) {
    static TacetModel* model; // Lasts until the process ends.
    TacetStatus status = TACET_OK;
    if (self->weights_path) {
        model = settings_read_model(self->weights_path);
    } else {
        status = tacet_model_builtin((TacetModelKind)self->controls.values[TACET_MODEL], &model);
    }
    if (status != TACET_OK) {
        exit(fail("the built-in model: %s", tacet_status_text(status)));
    }
    self->model = model;
}

static const char* flag_name(const char* symbol) {
    char* name = keep_until_exit(strdup(symbol));
    for (char* mark = strchr(name, '_'); mark; mark = strchr(mark, '_')) {
        *mark = '-';
    }
    return name;
}

static const char* value_help(const TacetValueInfo* info) {
    if (info->kind == TACET_CHOICE) {
        return keep_until_exit(
            format_text("%s [%s]", info->help, info->choices[(size_t)info->initial]));
    }
    return keep_until_exit(format_text("%s (%g to %g) [%g]", info->help, (double)info->minimum,
                                       (double)info->maximum, (double)info->initial));
}

/// Writes the control's options, two for a toggle, and returns the next free place.
static Option* add_control(Option* option, const TacetValueInfo* info, ControlFlag* flag) {
    flag->name = flag_name(info->symbol);
    if (info->kind != TACET_TOGGLE) {
        const char* unit = strcmp(info->unit, "dB") == 0 ? "DB" : "NUMBER";
        *option++ = (Option){flag->name,
                             0,
                             info->choices ? NULL : unit,
                             value_help(info),
                             .text = &flag->text,
                             .choices = info->choices};
        return option;
    }
    // Help shows only the flag that changes the default.
    const bool is_on = info->initial > 0;
    *option++ = (Option){flag->name, .help = is_on ? NULL : info->help, .flag = &flag->on};
    *option++ =
        (Option){keep_until_exit(format_text("no-%s", flag->name)),
                 .help = is_on ? keep_until_exit(format_text("Turn off: %s", info->help)) : NULL,
                 .flag = &flag->off};
    return option;
}

static void apply_flag(Settings* self, TacetControl control, const ControlFlag* flag) {
    TacetValueInfo info = *tacet_control_info(control);
    info.symbol = flag->name;
    float* value = &self->controls.values[control];
    TacetTextError error;
    if (flag->on && flag->off) {
        exit(refuse_usage("give --%s or --no-%s, not both", flag->name, flag->name));
    }
    if (flag->on || flag->off) {
        *value = flag->on ? 1 : 0;
    }
    if (flag->text && tacet_value_parse(&info, flag->text, value, &error) != TACET_OK) {
        exit(refuse_usage("--%s", error.message));
    }
    self->is_flagged[control] = flag->on || flag->off || flag->text;
}

static Words parse_flags(Settings* self, ControlFlag* flags, const Usage* usage, int argc,
                         const char** argv) {
    static const char* const cpus[] = {"best", "baseline", "avx2", "avx512", NULL};
    int cpu = TACET_CPU_BEST;
    Option options[2 * TACET_CONTROL_COUNT + OTHER_FLAGS + 1] = {0};
    Option* option = options;
    *option++ =
        (Option){"preset", 0, "NAME",
                 keep_until_exit(format_text("Start from %s, or a preset file", preset_names())),
                 .text = &self->preset_name};
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        // These two are switched while audio runs, so they mean nothing at the start.
        if (control != TACET_LEARN && control != TACET_ENABLED) {
            option = add_control(option, tacet_control_info(control), &flags[control]);
        }
    }
    *option++ = (Option){"profile", 0, "FILE", "Use a noise profile saved by 'tacet learn'",
                         .text = &self->profile_path};
    *option++ = (Option){"weights", 0, "FILE", "Use a model saved by 'tacet train'",
                         .text = &self->weights_path};
    *option++ = (Option){"seed", 0, "N", "Fix everything random [0]", .whole = &self->seed};
    *option = (Option){
        "cpu", 0, NULL, "Which vector kernels to run [best]", .choice = &cpu, .choices = cpus};
    const Words operands = options_parse(usage, options, argc, argv);
    self->cpu = (TacetCpu)cpu;
    return operands;
}

Words settings_parse(const Usage* usage, int argc, const char** argv, Settings* settings) {
    return settings_parse_offline(usage, argc, argv, &(bool){true}, settings);
}

Words settings_parse_offline(const Usage* usage, int argc, const char** argv, const bool* is_causal,
                             Settings* settings) {
    *settings = (Settings){.controls = tacet_controls_default()};
    ControlFlag flags[TACET_CONTROL_COUNT] = {0};
    const Words operands = parse_flags(settings, flags, usage, argc, argv);
    float* model = &settings->controls.values[TACET_MODEL];
    *model = *is_causal || settings->weights_path ? *model : (float)TACET_MODEL_FINE;
    if (settings->preset_name) {
        settings->controls = load_preset(settings->preset_name, *model);
    }
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        apply_flag(settings, control, &flags[control]);
    }
    if (settings->weights_path && settings->is_flagged[TACET_MODEL]) {
        exit(refuse_usage("give --model or --weights, not both"));
    }
    if (settings->profile_path) {
        load_profiles(settings);
    }
    load_model(settings);
    return operands;
}

TacetSetup settings_setup(const Settings* self, double rate_hz, unsigned channels) {
    return (TacetSetup){rate_hz, channels, self->model, self->seed, self->cpu, .offline = true};
}

TacetStatus settings_new_denoiser(const Settings* self, const TacetSetup* setup,
                                  TacetDenoiser** out) {
    const TacetStatus status = tacet_denoiser_new(setup, out);
    if (status != TACET_OK) {
        return status;
    }
    tacet_denoiser_set_all(*out, &self->controls);
    const TacetProfileSet* profiles = &self->profiles;
    for (unsigned channel = 0; profiles->count > 0 && channel < setup->channels; ++channel) {
        tacet_denoiser_set_profile(*out, channel,
                                   &profiles->channels[channel < profiles->count ? channel : 0]);
    }
    return TACET_OK;
}
