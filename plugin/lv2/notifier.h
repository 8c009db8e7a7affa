/// Writes the `notify` port: word that the state needs saving, the model file, and spectra.
#ifndef TACET_LV2_NOTIFIER_H
#define TACET_LV2_NOTIFIER_H

#include "core/core.h"
#include "urids.h"

typedef struct {
    ModelStatus model;
    bool model_is_due; ///< It has changed, or somebody has asked for it.
} Notifier;

/// [audio] Call after each block. Leaves `port` alone unless it is a real atom buffer: some hosts
/// give none, and lv2apply gives one float.
void notifier_run(Notifier* self, Urids* urids, Core* core, LV2_Atom_Sequence* port);

#endif
