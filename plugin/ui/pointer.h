/// Turns what the mouse and the keys do into changes of the controls.
#ifndef TACET_UI_POINTER_H
#define TACET_UI_POINTER_H

#include "panel.h"

typedef struct {
    double x, y; ///< At scale 1.
    double seconds;
    bool fine; ///< Shift or Ctrl is down.
} PointerEvent;

/// How the window reaches its plugin.
typedef struct {
    void* handle;
    void (*write)(void* handle, Parameter control, float value);
    /// Brackets every write, so that a host can record touch automation.
    void (*touch)(void* handle, Parameter control, bool grabbed);
    /// An empty path removes the model. The outcome comes back through panel_set_model.
    void (*load_model)(void* handle, const char* path);
} PanelHost;

typedef struct {
    Panel* panel;
    PanelHost host;

    const Part* dragged;
    double travel; ///< Of the dragged knob, before rounding.
    PointerEvent last;
    const Part* clicked; ///< The knob that a second click would reset.
    PointerEvent click;
} Pointer;

void pointer_press(Pointer* self, PointerEvent event);
void pointer_move(Pointer* self, PointerEvent event);
void pointer_release(Pointer* self);
void pointer_scroll(Pointer* self, PointerEvent event, int direction);
void pointer_leave(Pointer* self);

/// A right click: on a knob, it starts typing a value.
void pointer_press_secondary(Pointer* self, PointerEvent event);

/// Takes a character while a value is typed: '\r' enters it, '\b' deletes, and '\033' gives up.
void pointer_type(Pointer* self, char character);

#endif
