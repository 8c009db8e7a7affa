// Whatever a host hands back, the plugin ends with a valid or empty profile for each channel,
// and with a state that it can save and load again.
#include "fuzz.h"

#include "core/state.h"

#include <stdio.h>
#include <string.h>

static void restore(const void* bytes, size_t size) {
    for (unsigned channels = 1; channels <= TACET_PROFILE_MAX_CHANNELS; channels++) {
        TacetProfileSet profiles;
        TacetTextError error = {0};
        const bool is_sound = state_parse_profile(bytes, size, channels, &profiles, &error);
        require(profiles.count == channels && (is_sound || strlen(error.message) > 0));
        for (unsigned channel = 0; channel < channels; channel++) {
            const TacetProfile* profile = &profiles.channels[channel];
            require(is_sound ? tacet_profile_is_valid(profile) : profile->count == 0);
        }
    }
}

static int64_t read_bytes(const void* file, void* bytes, size_t size) {
    return (int64_t)fread(bytes, 1, size, (FILE*)file);
}

static int64_t write_bytes(const void* file, void* bytes, size_t size) {
    return (int64_t)fwrite(bytes, 1, size, (FILE*)file);
}

static bool load(Core* core, char* bytes, size_t size) {
    FILE* file = fmemopen(bytes, size, "r");
    const bool loaded = state_load(core, read_bytes, file);
    fclose(file);
    return loaded;
}

static char* save(Core* core, size_t* size) {
    char* bytes = NULL;
    FILE* file = open_memstream(&bytes, size);
    require(state_save(core, write_bytes, file));
    fclose(file);
    return bytes;
}

/// Lays the input over a CLAP or VST3 state, at a place that its size picks.
static void load_stream(const uint8_t* bytes, size_t size) {
    Core core;
    core_init(&core, 2);
    size_t length = 0;
    char* state = save(&core, &length);
    const size_t start = size % length;
    memcpy(state + start, bytes, size % 61 < length - start ? size % 61 : length - start);
    load(&core, state, length);
    free(state);
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        require(core.values[parameter] == parameter_clamp(parameter, core.values[parameter]));
    }
    state = save(&core, &length);
    require(load(&core, state, length));
    free(state);
    core_destroy(&core);
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    restore(bytes, size);
    load_stream(bytes, size);
    char* terminated = calloc(size + 1, 1);
    require(terminated != NULL);
    restore(memcpy(terminated, bytes, size), size + 1);
    free(terminated);
    return 0;
}
