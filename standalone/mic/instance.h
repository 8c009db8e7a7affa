/// The one `tacet mic` that a login may run. Its panel lies in a locked file in the runtime folder,
/// through which a second `tacet mic` can watch it and change its controls.
#ifndef TACET_MIC_INSTANCE_H
#define TACET_MIC_INSTANCE_H

#include "live/panel.h"

typedef struct InstanceFile InstanceFile;

/// Lasts until the process ends.
typedef struct {
    InstanceFile* file;
    Panel* panel;
    int descriptor;
    bool is_owner;
} Instance;

/// Becomes the owner, with a fresh panel, or else joins the owner. Says why if it can do neither.
bool instance_open(Instance* self, const Settings* settings);

/// Tells one who has joined whether the owner still runs.
bool instance_has_owner(const Instance* self);

/// Call several times a second while the meters are on show.
void instance_watch(Instance* self);

bool instance_is_watched(const Instance* self);

#endif
