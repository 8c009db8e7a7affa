/// The window that every format shows: a pugl view, inside the host's, around a panel.
#ifndef TACET_UI_EDITOR_H
#define TACET_UI_EDITOR_H

#include "pointer.h"

enum { EDITOR_IDLE_MS = 30 };

typedef struct Editor Editor;

typedef struct {
    int width, height;
} EditorSize;

/// In pixels. Here and below, a scale of 0 stands for 1.
EditorSize editor_size(double scale);

/// Returns NULL if there is no display.
Editor* editor_open(unsigned channels, uintptr_t parent, double scale, PanelHost host);

/// Ends a drag that is under way. NULL is allowed, and so is a window that the host has destroyed.
void editor_close(Editor* self);

Panel* editor_panel(Editor* self);
uintptr_t editor_native_view(Editor* self);
void editor_set_scale(Editor* self, double scale);

/// Handles events and shows what has changed. Returns false once the host has destroyed the window.
bool editor_idle(Editor* self);

#endif
