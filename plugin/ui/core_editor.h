/// The editor for formats in which it shares its plugin's memory: CLAP and VST3.
#ifndef TACET_UI_CORE_EDITOR_H
#define TACET_UI_CORE_EDITOR_H

#include "core/core.h"
#include "editor.h"

typedef struct {
    Core* core;
    Editor* editor; ///< NULL while it is closed.
    double scale;
    ModelStatus model;
} CoreEditor;

bool core_editor_open(CoreEditor* self, uintptr_t parent, PanelHost host);

/// Closing twice is allowed.
void core_editor_close(CoreEditor* self);

void core_editor_set_scale(CoreEditor* self, double scale);

/// Shows these values and the core's readings, and handles events.
void core_editor_idle(CoreEditor* self, const Parameters* parameters);

#endif
