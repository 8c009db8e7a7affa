/// Draws pictures with gnuplot, run as a child so that no command pays to load a graphics library.
#ifndef TACET_PLOT_GNUPLOT_H
#define TACET_PLOT_GNUPLOT_H

#include "audio/sink.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned width; ///< In pixels.
    unsigned height;
    const char* script; ///< The terminal and the output are already set.
    GBytes* data;       ///< The script reads it as GNUPLOT_DATA, as often as it likes. May be NULL.
} Picture;

#define GNUPLOT_DATA "data_file"

/// Starts a PNG file, before any long work, after checking that gnuplot is there to draw it.
Sink* gnuplot_open(const char* path, bool replace, GError** error);

/// Draws the picture into the file, for the caller to commit.
bool gnuplot_draw(Sink* file, const Picture* picture, GError** error);

/// Returns any text as a gnuplot string, for the caller to free.
char* gnuplot_quote(const char* text);

#endif
