/// What every sweep shares: its flags, its audio and its picture.
#ifndef TACET_SWEEP_SWEEP_H
#define TACET_SWEEP_SWEEP_H

#include "cli/settings.h"
#include "plot/curves.h"
#include "sweep/material.h"

typedef struct {
    Settings settings;
    Material* material;
    Sink* plot; ///< NULL without --plot.
} Sweep;

/// Reads the command's options with --speech, --noise, --seconds, --plot and --force added, and
/// loads the audio. Exits with a message if it cannot.
Sweep sweep_start(const Usage* usage, int argc, const char** argv);

/// Returns a fresh mono denoiser for the material, or exits with a message.
TacetDenoiser* sweep_new_denoiser(const Settings* settings, bool offline);

/// Draws the panels if a plot was asked for, frees them and the sweep, and returns the exit status.
int sweep_finish(Sweep* self, Panel* panels, unsigned count);

#endif
