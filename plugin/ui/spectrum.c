#include "paint.h"

#include <math.h>
#include <stdio.h>

static const double lowest_hz = 50;
static const double highest_hz = 20000;

static double x_of(Box plot, double hz) {
    return plot.x + plot.width * log(hz / lowest_hz) / log(highest_hz / lowest_hz);
}

static double y_of(Box plot, float db) {
    const float depth = (CURVE_CEILING_DB - db) / (CURVE_CEILING_DB - CURVE_FLOOR_DB);
    return plot.y + plot.height * (double)depth;
}

static void draw_frequency_grid(cairo_t* cr, Box plot) {
    for (int decade = 10; decade < highest_hz; decade *= 10) {
        for (int hz = decade; hz < 10 * decade; hz += decade) {
            if (hz <= lowest_hz || hz >= highest_hz) {
                continue;
            }
            const double x = x_of(plot, hz);
            draw_line(cr, (Box){x, plot.y, 1, plot.height}, INK_WHITE, hz == decade ? 0.09 : 0.035);
            if (hz == decade || hz == 2 * decade || hz == 5 * decade) {
                char label[16];
                snprintf(label, sizeof label, hz < 1000 ? "%d" : "%dk", hz < 1000 ? hz : hz / 1000);
                draw_text(cr, x, plot.y + plot.height + 11,
                          (Lettering){10, INK_FAINT, .align = ALIGN_CENTRE}, label);
            }
        }
    }
    draw_text(cr, plot.x + plot.width, plot.y + plot.height + 11,
              (Lettering){10, INK_FAINT, .align = ALIGN_RIGHT}, "Hz");
}

static void draw_level_grid(cairo_t* cr, Box plot) {
    for (int depth = -(int)CURVE_CEILING_DB; depth <= -(int)CURVE_FLOOR_DB; depth += 10) {
        const double y = y_of(plot, (float)-depth);
        const bool numbered = depth % 20 == 0;
        draw_line(cr, (Box){plot.x, y, plot.width, 1}, INK_WHITE, numbered ? 0.07 : 0.03);
        if (numbered) {
            char label[16];
            snprintf(label, sizeof label, "−%d", depth);
            draw_text(cr, plot.x - 6, y, (Lettering){10, INK_FAINT, .align = ALIGN_RIGHT}, label);
        }
    }
}

/// Rounds each corner off with a parabola, which never overshoots the points.
static void trace_curve(cairo_t* cr, const Curve* curve, Box plot) {
    double x = x_of(plot, (double)curve->hz[0]);
    double y = y_of(plot, curve->db[0]);
    cairo_move_to(cr, fmin(x, plot.x), y);
    for (size_t point = 1; point < curve->count; ++point) {
        const double next_x = x_of(plot, (double)curve->hz[point]);
        const double next_y = y_of(plot, curve->db[point]);
        double from_x = 0;
        double from_y = 0;
        cairo_get_current_point(cr, &from_x, &from_y);
        cairo_curve_to(cr, (from_x + 2 * x) / 3, (from_y + 2 * y) / 3, (5 * x + next_x) / 6,
                       (5 * y + next_y) / 6, (x + next_x) / 2, (y + next_y) / 2);
        x = next_x;
        y = next_y;
    }
    cairo_line_to(cr, x, y);
}

static void fill_under(cairo_t* cr, const Curve* curve, Box plot) {
    trace_curve(cr, curve, plot);
    cairo_rel_line_to(cr, 0, plot.height);
    cairo_line_to(cr, plot.x - plot.width, plot.y + 2 * plot.height);
    cairo_fill(cr);
}

static void draw_curves(cairo_t* cr, const Panel* panel, Box plot) {
    const Curve* input = &panel->curves[CURVE_INPUT];
    const Curve* output = &panel->curves[CURVE_OUTPUT];
    const Curve* profile = &panel->curves[CURVE_PROFILE];
    const Ink ink = control_ink(panel, TACET_REDUCTION);
    cairo_save(cr);
    cairo_rectangle(cr, plot.x, plot.y, plot.width, plot.height - 1); // Silence draws nothing.
    cairo_clip(cr);
    if (input->count > 0 && output->count > 0) {
        use_shading(cr, plot, INK_LABEL, 0.42, INK_LABEL, 0.14);
        fill_under(cr, input, plot);
        trace_curve(cr, input, plot);
        stroke_with(cr, INK_LABEL, 0.8, 1);
        use_ink(cr, INK_WELL, 0.7);
        fill_under(cr, output, plot);
        use_shading(cr, plot, ink, 0.65, ink, 0.08);
        fill_under(cr, output, plot);
        trace_curve(cr, output, plot);
        stroke_with(cr, ink, 1, 1.6);
    }
    if (profile->count > 0) {
        trace_curve(cr, profile, plot);
        cairo_set_dash(cr, (double[]){3, 4}, 2, 0);
        stroke_with(cr, INK_AMBER, panel_is_on(panel, TACET_USE_PROFILE) ? 0.95 : 0.3, 1.3);
    }
    cairo_restore(cr);
}

static void draw_legend(cairo_t* cr, const Panel* panel, double right, double y) {
    static const char* const names[CURVE_COUNT] = {"Input", "Output", "Profile"};
    const Ink inks[CURVE_COUNT] = {INK_LABEL, control_ink(panel, TACET_REDUCTION), INK_AMBER};
    const int last = panel->curves[CURVE_PROFILE].count > 0 ? CURVE_PROFILE : CURVE_OUTPUT;
    for (int curve = last; curve >= 0; --curve) {
        right -=
            draw_text(cr, right, y, (Lettering){11, INK_LABEL, .align = ALIGN_RIGHT}, names[curve]);
        trace_rounded(cr, (Box){right - 18, y - 1.5, 12, 3}, 1.5);
        fill_with(cr, inks[curve], 1);
        right -= 32;
    }
}

/// Says so when what comes out is not the cleaned sound.
static void draw_title(cairo_t* cr, const Panel* panel, double x, double y) {
    const bool bypassed = !panel_is_on(panel, TACET_ENABLED);
    if (!bypassed && !panel_is_on(panel, TACET_LISTEN)) {
        const double width = draw_heading(cr, x, y, (Lettering){10, .ink = INK_LABEL}, "Spectrum");
        draw_text(cr, x + width + 8, y, (Lettering){10, .ink = INK_FAINT}, "dBFS");
        return;
    }
    const char* notice = bypassed ? "Bypassed" : "You hear only what is removed";
    const Lettering font = {11, INK_WELL, .bold = true};
    trace_rounded(cr, (Box){x - 2, y - 9, text_width(cr, font, notice) + 18, 18}, 9);
    fill_with(cr, bypassed ? INK_LABEL : INK_VIOLET, 1);
    draw_text(cr, x + 7, y, font, notice);
}

void paint_spectrum(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    (void)part;
    const Box plot = {box.x + 40, box.y + 34, box.width - 52, box.height - 58};
    draw_plate(cr, box, INK_WELL, INK_EDGE);
    draw_frequency_grid(cr, plot);
    draw_level_grid(cr, plot);
    draw_curves(cr, panel, plot);
    draw_title(cr, panel, box.x + 10, box.y + 16);
    draw_legend(cr, panel, plot.x + plot.width, box.y + 16);
}
