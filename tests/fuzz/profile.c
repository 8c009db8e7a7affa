// A profile is refused with a cause, or is valid and survives being written and read again.
#include "fuzz.h"

#include <tacet/profile.h>

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    TacetProfileSet first;
    TacetTextError error = {0};
    if (tacet_profile_parse((const char*)bytes, size, &first, &error) != TACET_OK) {
        require(strlen(error.message) > 0);
        return 0;
    }
    char text[TACET_PROFILE_MAX_TEXT];
    TacetProfileSet second;
    require(tacet_profile_parse(text, tacet_profile_write(&first, text), &second, &error) ==
            TACET_OK);
    require(first.count == second.count);
    for (unsigned channel = 0; channel < first.count; channel++) {
        const TacetProfile* a = &first.channels[channel];
        const TacetProfile* b = &second.channels[channel];
        require(tacet_profile_is_valid(a) && a->count == b->count);
        for (unsigned point = 0; point < a->count; point++) {
            require(a->hz[point] == b->hz[point] && a->db[point] == b->db[point]);
        }
    }
    return 0;
}
