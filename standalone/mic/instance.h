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
} Instance;

typedef enum { INSTANCE_OWNED, INSTANCE_JOINED, INSTANCE_ABSENT, INSTANCE_FAILED } InstanceRole;

/// What the owner tells of itself. A text is empty until it is known.
typedef struct {
    char server[32];
    char microphone[512];
    char description[512];
} InstanceInfo;

/// Joins the owner. If there is none, becomes the owner with a fresh panel, unless `settings` is
/// NULL. With INSTANCE_FAILED it has said why.
InstanceRole instance_open(Instance* self, const Settings* settings);

/// Tells one who has joined whether the owner still runs.
bool instance_has_owner(const Instance* self);

/// For the owner; each may be called once.
void instance_set_server(Instance* self, const char* name);
void instance_set_microphone(Instance* self, const char* name, const char* description);

InstanceInfo instance_info(const Instance* self);

void instance_request_stop(Instance* self);
bool instance_should_stop(const Instance* self);

/// Call several times a second while the meters are on show.
void instance_watch(Instance* self);

bool instance_is_watched(const Instance* self);

#endif
