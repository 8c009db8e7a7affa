/// Saved state. LV2 hosts store its pieces under keys of their own; CLAP and VST3 hosts store one
/// stream of bytes, which docs/plugins.md describes.
#ifndef TACET_CORE_STATE_H
#define TACET_CORE_STATE_H

#include "core.h"

/// Moves up to `size` bytes, and returns how many: 0 at the end, or less on failure.
typedef int64_t StateTransfer(const void* handle, void* bytes, size_t size);

/// [setup] Writes the profiles into `text`, which holds TACET_PROFILE_MAX_TEXT, and returns the
/// size with the terminator, or 0 if there are none.
size_t state_profile_text(Core* core, char* text);

/// Reads such a text into a profile for each of `channels`. On failure `*profiles` holds that many
/// empty ones, and `*error` says why.
bool state_parse_profile(const void* bytes, size_t size, unsigned channels,
                         TacetProfileSet* profiles, TacetTextError* error);

/// [setup] Writes the parameters, the profiles and the user's model.
bool state_save(Core* core, StateTransfer* write, const void* handle);

/// [setup] Replaces all three. A stream that is cut short or not ours changes nothing, and returns
/// false. A damaged profile or model costs only itself.
bool state_load(Core* core, StateTransfer* read, const void* handle);

#endif
