#include "state.h"

#include "ports.h"

#include <lv2/atom/atom.h>

#include <stdio.h>

StateUrids state_map_urids(const LV2_URID_Map* map) {
    return (StateUrids){
        .profile = map->map(map->handle, STATE_PROFILE_URI),
        .keep_profile = map->map(map->handle, STATE_KEEP_PROFILE_URI),
        .string = map->map(map->handle, LV2_ATOM__String),
    };
}

static bool refuse(TacetTextError* error, const char* cause) {
    error->line = 0;
    snprintf(error->message, sizeof error->message, "%s", cause);
    return false;
}

bool state_parse(const void* bytes, size_t size, unsigned channels, TacetProfileSet* profiles,
                 TacetTextError* error) {
    const char* text = bytes;
    TacetProfileSet found;
    *profiles = (TacetProfileSet){.count = channels};
    if (size == 0 || text[size - 1] != '\0') {
        return refuse(error, "the profile is cut short");
    }
    if (tacet_profile_parse(text, size - 1, &found, error) != TACET_OK) {
        return false;
    }
    if (found.count != channels) {
        return refuse(error, "the profile is for another number of channels");
    }
    *profiles = found;
    return true;
}

LV2_State_Status state_store(const StateUrids* urids, const TacetProfileSet* profiles,
                             LV2_State_Store_Function store, LV2_State_Handle host) {
    if (profiles->channels[0].count == 0 && profiles->channels[1].count == 0) {
        return LV2_STATE_SUCCESS;
    }
    if (!urids->profile) {
        return LV2_STATE_ERR_NO_FEATURE;
    }
    char text[TACET_PROFILE_MAX_TEXT];
    const size_t length = tacet_profile_write(profiles, text);
    return store(host, urids->profile, text, length + 1, urids->string,
                 LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE);
}

bool state_is_preset(const StateUrids* urids, LV2_State_Retrieve_Function retrieve,
                     LV2_State_Handle host) {
    size_t size = 0;
    uint32_t type = 0;
    uint32_t flags = 0;
    return retrieve(host, urids->keep_profile, &size, &type, &flags) != NULL;
}

bool state_retrieve(const StateUrids* urids, LV2_State_Retrieve_Function retrieve,
                    LV2_State_Handle host, unsigned channels, TacetProfileSet* profiles,
                    TacetTextError* error) {
    size_t size = 0;
    uint32_t type = 0;
    uint32_t flags = 0;
    const void* bytes = retrieve(host, urids->profile, &size, &type, &flags);
    if (bytes && type == urids->string) {
        return state_parse(bytes, size, channels, profiles, error);
    }
    *profiles = (TacetProfileSet){.count = channels};
    return !bytes || refuse(error, "the profile is not text");
}
