/// Writes the `notify` port: spectra for the window, and word that the state needs saving.
#ifndef TACET_PLUGIN_NOTIFIER_H
#define TACET_PLUGIN_NOTIFIER_H

#include "learner.h"

#include <lv2/atom/forge.h>

typedef struct {
    LV2_Atom_Forge forge;
    LV2_URID state_changed, spectrum, curves[CURVE_COUNT];
    size_t period_frames; ///< 0 if the host maps no URIs.
    size_t waited_frames;
} Notifier;

void notifier_init(Notifier* self, LV2_URID_Map* map, double rate_hz);

/// [audio] Call after each block. Leaves `port` alone unless it is a real atom buffer: some hosts
/// give none, and lv2apply gives one float.
void notifier_run(Notifier* self, LV2_Atom_Sequence* port, Learner* learner, size_t frames);

#endif
