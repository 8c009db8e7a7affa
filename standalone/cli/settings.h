/// What every command that cleans audio shares: the controls' flags, --preset, --profile,
/// --weights, --seed and --cpu, and the denoiser that they describe.
#ifndef TACET_CLI_SETTINGS_H
#define TACET_CLI_SETTINGS_H

#include "cli/options.h"

#include <tacet/denoiser.h>

typedef struct {
    TacetControls controls;               ///< The defaults, then the preset, then the flags.
    bool is_flagged[TACET_CONTROL_COUNT]; ///< Which controls a flag set.
    TacetProfileSet profiles;             ///< `count` is 0 without --profile.
    const TacetModel* model; ///< From --weights, or else the built-in one that `model` chooses.
    const char* preset_name; ///< These three are NULL unless given.
    const char* profile_path;
    const char* weights_path;
    uint64_t seed;
    TacetCpu cpu;
} Settings;

/// Like options_parse, with the shared flags added. Loads the files that they name, and exits with
/// a message if one is bad. There is nothing to free.
Words settings_parse(const Usage* usage, int argc, const char** argv, Settings* settings);

/// Like settings_parse, but the default model is `fine` unless the options set `*is_causal`.
Words settings_parse_offline(const Usage* usage, int argc, const char** argv, const bool* is_causal,
                             Settings* settings);

/// Reads a model file, for the caller to free. Exits with a message if it is bad.
TacetModel* settings_read_model(const char* path);

/// Returns an offline setup on the settings' model. For live audio, clear `offline`; to let the
/// `model` control switch while it runs, clear `model` too unless there is a `weights_path`.
TacetSetup settings_setup(const Settings* self, double rate_hz, unsigned channels);

/// Creates a denoiser with the controls and profiles set. A channel past the profile's last takes
/// its first. Safe on many threads at once.
TacetStatus settings_new_denoiser(const Settings* self, const TacetSetup* setup,
                                  TacetDenoiser** out);

#endif
