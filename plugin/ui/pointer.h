/// Turns what the mouse does into changes of the controls.
#ifndef TACET_UI_POINTER_H
#define TACET_UI_POINTER_H

#include "panel.h"

typedef struct {
    double x, y; ///< At scale 1.
    double seconds;
    bool fine; ///< Shift or Ctrl is down.
} PointerEvent;

typedef struct {
    Panel* panel;
    void* host;
    void (*write)(void* host, TacetControl control, float value);
    /// Brackets every write, so that a host can record touch automation.
    void (*touch)(void* host, TacetControl control, bool grabbed);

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

#endif
