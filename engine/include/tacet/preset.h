/// Presets: named settings, as lines of `key = value` text. docs/formats.md describes the format.
#ifndef TACET_PRESET_H
#define TACET_PRESET_H

#include <tacet/controls.h>
#include <tacet/status.h>

#include <stddef.h>

/// A plain value: copy it freely.
typedef struct {
    char label[64];         ///< May be empty.
    char description[160];  ///< May be empty.
    TacetControls controls; ///< Those that the text does not set are at their defaults.
} TacetPreset;

/// [setup] Reads `size` bytes of text, which need no terminator. On failure `*preset` is untouched
/// and `*error` says why.
TACET_API TacetStatus tacet_preset_parse(const char* text, size_t size, TacetPreset* preset,
                                         TacetTextError* error);

/// [audio] Returns the name of a built-in preset, counting from 0, or NULL past the last.
TACET_API const char* tacet_preset_name(size_t index);

/// [setup] Fetches the built-in preset of that name; returns false if there is none.
TACET_API bool tacet_preset_builtin(const char* name, TacetPreset* preset);

#endif
