#include "brush.h"

#include <math.h>
#include <stdio.h>

static const double heading_spacing = 0.09; // Of the font's size.

static double channel_of(Ink ink, unsigned shift) {
    return (((unsigned)ink >> shift) & 0xffU) / 255.0;
}

void use_ink(cairo_t* cr, Ink ink, double opacity) {
    cairo_set_source_rgba(cr, channel_of(ink, 16), channel_of(ink, 8), channel_of(ink, 0), opacity);
}

static void add_stop(cairo_pattern_t* pattern, double offset, Ink ink, double opacity) {
    cairo_pattern_add_color_stop_rgba(pattern, offset, channel_of(ink, 16), channel_of(ink, 8),
                                      channel_of(ink, 0), opacity);
}

void use_shading(cairo_t* cr, Box box, Ink top, double top_opacity, Ink bottom,
                 double bottom_opacity) {
    cairo_pattern_t* pattern = cairo_pattern_create_linear(0, box.y, 0, box.y + box.height);
    add_stop(pattern, 0, top, top_opacity);
    add_stop(pattern, 1, bottom, bottom_opacity);
    cairo_set_source(cr, pattern);
    cairo_pattern_destroy(pattern);
}

void trace_rounded(cairo_t* cr, Box box, double radius) {
    const Box centres = box_inset(box, radius);
    const double right = centres.x + centres.width;
    const double bottom = centres.y + centres.height;
    cairo_new_sub_path(cr);
    cairo_arc(cr, right, centres.y, radius, -M_PI_2, 0);
    cairo_arc(cr, right, bottom, radius, 0, M_PI_2);
    cairo_arc(cr, centres.x, bottom, radius, M_PI_2, M_PI);
    cairo_arc(cr, centres.x, centres.y, radius, M_PI, 3 * M_PI_2);
    cairo_close_path(cr);
}

void trace_circle(cairo_t* cr, double x, double y, double radius) {
    cairo_new_sub_path(cr);
    cairo_arc(cr, x, y, radius, 0, 2 * M_PI);
}

void fill_with(cairo_t* cr, Ink ink, double opacity) {
    use_ink(cr, ink, opacity);
    cairo_fill(cr);
}

void stroke_with(cairo_t* cr, Ink ink, double opacity, double width) {
    use_ink(cr, ink, opacity);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

void stroke_glowing(cairo_t* cr, Ink ink, double width) {
    use_ink(cr, ink, 0.07);
    for (int halo = 2; halo <= 6; halo += 2) {
        cairo_set_line_width(cr, width + halo);
        cairo_stroke_preserve(cr);
    }
    stroke_with(cr, ink, 1, width);
}

void draw_line(cairo_t* cr, Box span, Ink ink, double opacity) {
    cairo_rectangle(cr, round(span.x), round(span.y), fmax(span.width, 1), fmax(span.height, 1));
    fill_with(cr, ink, opacity);
}

void draw_plate(cairo_t* cr, Box box, Ink fill, Ink edge) {
    trace_rounded(cr, box_inset(box, 0.5), 6);
    use_ink(cr, fill, 1);
    cairo_fill_preserve(cr);
    stroke_with(cr, edge, 1, 1);
}

void draw_lamp(cairo_t* cr, double x, double y, Ink ink, bool lit) {
    for (int halo = 5; lit && halo <= 8; ++halo) {
        trace_circle(cr, x, y, halo);
        fill_with(cr, ink, 0.08);
    }
    trace_circle(cr, x, y, 3.5);
    fill_with(cr, lit ? ink : INK_FAINT, lit ? 1 : 0.5);
}

static double advance_of(cairo_t* cr, const char* text) {
    cairo_text_extents_t extents;
    cairo_text_extents(cr, text, &extents);
    return extents.x_advance;
}

double text_width(cairo_t* cr, Lettering font, const char* text) {
    // Without Inter, this gives the system's sans-serif.
    cairo_select_font_face(cr, "Inter", CAIRO_FONT_SLANT_NORMAL,
                           font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, font.size);
    const double width = advance_of(cr, text);
    if (font.room > 0 && width > font.room) {
        cairo_set_font_size(cr, font.size * font.room / width);
        return advance_of(cr, text);
    }
    return width;
}

static void move_to_start(cairo_t* cr, double x, double y, Lettering font, double width) {
    const double cap_height = 0.73 * font.size;
    use_ink(cr, font.ink, 1);
    cairo_move_to(cr, round(x - width * (double)font.align / 2), round(y + cap_height / 2));
}

double draw_text(cairo_t* cr, double x, double y, Lettering font, const char* text) {
    const double width = text_width(cr, font, text);
    move_to_start(cr, x, y, font, width);
    cairo_show_text(cr, text);
    cairo_new_path(cr);
    return width;
}

/// Text that is not UTF-8 would put a context out of use, so it is tried on another.
static bool is_drawable(cairo_t* cr, const char* text) {
    cairo_t* trial = cairo_create(cairo_get_target(cr));
    text_width(trial, (Lettering){.size = 10}, text);
    const bool drawable = cairo_status(trial) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(trial);
    return drawable;
}

void draw_name(cairo_t* cr, double x, double y, Lettering font, const char* text) {
    char name[1024];
    snprintf(name, sizeof name, "%s", text);
    const bool drawable = is_drawable(cr, name);
    for (char* letter = name; *letter; ++letter) {
        if ((unsigned char)*letter < ' ' || (!drawable && (unsigned char)*letter > '~')) {
            *letter = '?';
        }
    }
    const double room = font.room;
    font.room = 0;
    char shown[sizeof name + sizeof "…"];
    snprintf(shown, sizeof shown, "%s", name);
    for (const char* start = name; *start && text_width(cr, font, shown) > room;) {
        do {
            ++start;
        } while ((*start & 0xc0) == 0x80);
        snprintf(shown, sizeof shown, "…%s", start);
    }
    draw_text(cr, x, y, font, shown);
}

void draw_chevron(cairo_t* cr, double x, double y, int direction, Ink ink) {
    cairo_move_to(cr, x - 4, y - 2 * direction);
    cairo_line_to(cr, x, y + 2 * direction);
    cairo_line_to(cr, x + 4, y - 2 * direction);
    stroke_with(cr, ink, 1, 1.6);
}

double draw_heading(cairo_t* cr, double x, double y, Lettering font, const char* text) {
    char capitals[48] = "";
    size_t length = 0;
    for (; text[length] && length + 1 < sizeof capitals; ++length) {
        const char letter = text[length]; // Not toupper(), which follows the host's locale.
        capitals[length] = (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    }
    font.bold = true;
    const double spacing = heading_spacing * font.size;
    const double width = text_width(cr, font, capitals) + spacing * ((double)length - 1);
    move_to_start(cr, x, y, font, width);
    for (size_t letter = 0; letter < length; ++letter) {
        cairo_show_text(cr, (char[]){capitals[letter], '\0'});
        cairo_rel_move_to(cr, spacing, 0);
    }
    cairo_new_path(cr);
    return width;
}
