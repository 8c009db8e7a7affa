/// Panels of named curves, side by side in one picture.
#ifndef TACET_PLOT_CURVES_H
#define TACET_PLOT_CURVES_H

#include "plot/gnuplot.h"

/// Fill in the labels, zero the rest, and add points. The axes fit the points.
typedef struct {
    const char* title;
    const char* x_label;
    const char* y_label;
    bool log_x;
    bool log_y;
    bool key_on_left;
    bool key_below; ///< For curves that may run anywhere.
    GPtrArray* curves;
} Panel;

/// Adds a point to the curve whose name the format gives; a new name starts a new curve.
void panel_add(Panel* self, double x, double y, const char* format, ...) G_GNUC_PRINTF(4, 5);

/// Frees the points.
void panel_clear(Panel* self);

/// Draws the panels, each of which has points, into a file from gnuplot_open, and commits it.
bool panels_draw(Sink* file, const Panel* panels, unsigned count, GError** error);

#endif
