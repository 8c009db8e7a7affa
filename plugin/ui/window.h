/// An X11 child window that shows a panel and feeds a pointer. Keys are left to the host.
#ifndef TACET_UI_WINDOW_H
#define TACET_UI_WINDOW_H

#include "pointer.h"

#include <X11/Xlib.h>
#include <cairo.h>

typedef struct {
    Display* display; ///< Our own connection, so the host's toolkit never sees our events.
    Window id;        ///< None once the host has destroyed it.
    Visual* visual;
    cairo_surface_t* image;
    double scale;
    int width, height;
    bool exposed;
} ChildWindow;

/// Returns false if there is no display.
bool window_open(ChildWindow* self, Window parent, double scale);
void window_close(ChildWindow* self);

/// Resizes the window; the whole panel must then be repainted.
void window_set_scale(ChildWindow* self, double scale);

void window_read_events(ChildWindow* self, Pointer* pointer);

/// Repaints and shows whatever has changed; with no change it sends nothing to the display.
void window_show(ChildWindow* self, Panel* panel);

#endif
