/// Draws the panel. Each painter draws one kind of part, inside the box that it is given.
#ifndef TACET_UI_PAINT_H
#define TACET_UI_PAINT_H

#include "brush.h"
#include "panel.h"

/// Repaints what is stale on an image of the panel, and returns the pixels that it touched.
cairo_rectangle_int_t paint_stale(cairo_surface_t* image, double scale, Panel* panel);

typedef void Painter(cairo_t* cr, const Panel* panel, const Part* part, Box box);

Painter paint_knob;                                                   // knob.c
Painter paint_choice, paint_button, paint_switch, paint_power;        // buttons.c
Painter paint_own_model, paint_presets;                               // buttons.c
Painter paint_levels;                                                 // meters.c
Painter paint_latency, paint_attenuation, paint_trace, paint_counter; // meters.c
Painter paint_spectrum;                                               // spectrum.c
Painter paint_profile, paint_guard_bar, paint_help;                   // notices.c

/// Draws the open menu, if there is one, over whatever else is there.
void paint_menu(cairo_t* cr, const Menu* menu);

/// Returns the colour in which a control lights up: grey while the plugin is bypassed.
Ink control_ink(const Panel* panel, Parameter control);

#endif
