/// The palette, and the shapes and lettering that every part is made of.
#ifndef TACET_UI_BRUSH_H
#define TACET_UI_BRUSH_H

#include "layout.h"

#include <cairo.h>

/// 0xRRGGBB.
typedef enum {
    INK_BLACK = 0x000000,
    INK_WELL = 0x0d1014,
    INK_WINDOW = 0x14171c,
    INK_CARD = 0x1e232b,
    INK_EDGE = 0x2f3641,
    INK_RAISED = 0x3b4452,
    INK_FAINT = 0x717d8f,
    INK_LABEL = 0xa3aebe,
    INK_TEXT = 0xeef2f7,
    INK_WHITE = 0xffffff,
    INK_TEAL = 0x3ddbc4,
    INK_BLUE = 0x62adff,
    INK_VIOLET = 0xb79aff,
    INK_GREEN = 0x9be070,
    INK_AMBER = 0xffbf57,
    INK_RED = 0xff6262,
} Ink;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    double size;
    Ink ink;
    Align align;
    bool bold;
    double room; ///< Text wider than this is set smaller, as fonts differ; 0 is no limit.
} Lettering;

void use_ink(cairo_t* cr, Ink ink, double opacity);

/// Sets a source that shades from one ink at the top of a box to another at the bottom.
void use_shading(cairo_t* cr, Box box, Ink top, double top_opacity, Ink bottom,
                 double bottom_opacity);

void trace_rounded(cairo_t* cr, Box box, double radius);
void trace_circle(cairo_t* cr, double x, double y, double radius);
void fill_with(cairo_t* cr, Ink ink, double opacity);
void stroke_with(cairo_t* cr, Ink ink, double opacity, double width);

/// Strokes the path over a soft halo.
void stroke_glowing(cairo_t* cr, Ink ink, double width);

void draw_line(cairo_t* cr, Box span, Ink ink, double opacity);
void draw_plate(cairo_t* cr, Box box, Ink fill, Ink edge);
void draw_lamp(cairo_t* cr, double x, double y, Ink ink, bool lit);

/// Draws one line whose capitals are centred on `y`, and returns its width.
double draw_text(cairo_t* cr, double x, double y, Lettering font, const char* text);

/// Draws text from outside, such as a file's name, which may be any bytes. If it is too wide it
/// loses its start, and is not set smaller.
void draw_name(cairo_t* cr, double x, double y, Lettering font, const char* text);

/// Draws a small arrowhead that points up (-1) or down (1).
void draw_chevron(cairo_t* cr, double x, double y, int direction, Ink ink);

/// Draws a small heading in spaced capitals, and returns its width.
double draw_heading(cairo_t* cr, double x, double y, Lettering font, const char* text);

double text_width(cairo_t* cr, Lettering font, const char* text);

#endif
