// Whatever a host hands back, the plugin ends with a valid or empty profile for each channel.
#include "fuzz.h"

#include "state.h"

#include <string.h>

static void restore(const void* bytes, size_t size) {
    for (unsigned channels = 1; channels <= TACET_PROFILE_MAX_CHANNELS; channels++) {
        TacetProfileSet profiles;
        TacetTextError error = {0};
        const bool is_sound = state_parse(bytes, size, channels, &profiles, &error);
        require(profiles.count == channels && (is_sound || strlen(error.message) > 0));
        for (unsigned channel = 0; channel < channels; channel++) {
            const TacetProfile* profile = &profiles.channels[channel];
            require(is_sound ? tacet_profile_is_valid(profile) : profile->count == 0);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    restore(bytes, size);
    char* terminated = calloc(size + 1, 1);
    require(terminated != NULL);
    restore(memcpy(terminated, bytes, size), size + 1);
    free(terminated);
    return 0;
}
