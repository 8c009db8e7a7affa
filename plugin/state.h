/// The plugin's saved state: its noise profiles, in the versioned text of a profile file.
#ifndef TACET_PLUGIN_STATE_H
#define TACET_PLUGIN_STATE_H

#include <tacet/profile.h>

#include <lv2/state/state.h>
#include <lv2/urid/urid.h>

typedef struct {
    LV2_URID profile, keep_profile, string;
} StateUrids;

StateUrids state_map_urids(const LV2_URID_Map* map);

/// Reads the bytes of a stored string, terminator included, into a profile for each of `channels`.
/// On failure `*profiles` holds that many empty ones, and `*error` says why.
bool state_parse(const void* bytes, size_t size, unsigned channels, TacetProfileSet* profiles,
                 TacetTextError* error);

/// Stores nothing if no channel has a profile.
LV2_State_Status state_store(const StateUrids* urids, const TacetProfileSet* profiles,
                             LV2_State_Store_Function store, LV2_State_Handle host);

/// Tells whether the host is loading one of our presets, which leave the profiles alone.
bool state_is_preset(const StateUrids* urids, LV2_State_Retrieve_Function retrieve,
                     LV2_State_Handle host);

/// Fetches a profile for each of `channels`. They are empty if the state is missing or damaged;
/// damage returns false, and `*error` says why.
bool state_retrieve(const StateUrids* urids, LV2_State_Retrieve_Function retrieve,
                    LV2_State_Handle host, unsigned channels, TacetProfileSet* profiles,
                    TacetTextError* error);

#endif
