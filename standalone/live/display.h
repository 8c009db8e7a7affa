/// Puts a panel into words. Each call appends to `text`.
#ifndef TACET_LIVE_DISPLAY_H
#define TACET_LIVE_DISPLAY_H

#include "live/panel.h"

#include <glib.h>

const char* display_state(RunState state);

/// Draws the meters and keys from the cursor down, and returns the cursor to where it was.
void display_draw(const Panel* panel, GString* text);

/// The meters as one plain line.
void display_line(const Panel* panel, GString* text);

/// How the whole run went, as one line.
void display_summary(const Panel* panel, GString* text);

#endif
