#include "paint.h"
#include "values.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void paint_latency(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const float frames = panel->meters[part->id];
    if (frames == 0) {
        return; // The plugin has yet to run.
    }
    Words words = meter_words(part->id, frames);
    if (panel->rate_hz > 0) {
        snprintf(words.text, sizeof words.text, "%.1f ms", 1000 * (double)frames / panel->rate_hz);
    }
    const double right = box.x + box.width - 1;
    const double middle = box.y + box.height / 2;
    const double width = draw_text(cr, right, middle,
                                   (Lettering){11, INK_LABEL, ALIGN_RIGHT, .room = 70}, words.text);
    draw_text(cr, right - width - 6, middle, (Lettering){11, INK_FAINT, .align = ALIGN_RIGHT},
              tacet_meter_info(part->id)->label);
}

void paint_attenuation(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    enum { SEGMENTS = 40, PITCH = 5 };
    const float reading = panel_reading(panel, part->id);
    const float full_scale = parameter_info(TACET_REDUCTION)->maximum;
    const long lit = lroundf(SEGMENTS * reading / full_scale);
    draw_text(cr, box.x, box.y + 9, (Lettering){11, .ink = INK_LABEL},
              tacet_meter_info(part->id)->label);
    draw_text(cr, box.x + box.width - 1, box.y + 9, (Lettering){11, INK_TEXT, .align = ALIGN_RIGHT},
              meter_words(part->id, reading).text);
    for (int segment = 0; segment < SEGMENTS; ++segment) {
        draw_line(cr, (Box){box.x + segment * PITCH, box.y + 21, PITCH - 2, 9},
                  segment < lit ? control_ink(panel, TACET_REDUCTION) : INK_WELL, 1);
    }
}

/// Traces the history that there is, and returns where it starts.
static double trace_history(cairo_t* cr, const float* history, const TacetValueInfo* info,
                            Box plot) {
    double start = plot.x + plot.width;
    for (int point = HISTORY_POINTS - 1; point >= 0 && !isnan(history[point]); --point) {
        const float share = (history[point] - info->minimum) / (info->maximum - info->minimum);
        start = plot.x + plot.width * point / (HISTORY_POINTS - 1);
        cairo_line_to(cr, start, plot.y + plot.height * (1 - (double)share));
    }
    return start;
}

static Ink trace_ink(const Panel* panel, TacetMeter meter) {
    switch (meter) {
    case TACET_METER_VOICE:
        return control_ink(panel, TACET_GATE);
    case TACET_METER_MUSIC:
        return control_ink(panel, TACET_KEEP_MUSIC);
    case TACET_METER_CONNECTIONS:
        return control_ink(panel, TACET_ECONOMY);
    default:
        return control_ink(panel, TACET_REDUCTION);
    }
}

static void draw_trace_grid(cairo_t* cr, TacetMeter meter, Box plot) {
    const TacetValueInfo* info = tacet_meter_info(meter);
    for (int quarter = 0; quarter <= 4; ++quarter) {
        const double y = plot.y + plot.height * (4 - quarter) / 4;
        draw_line(cr, (Box){plot.x, y, plot.width, 1}, INK_WHITE, 0.05);
        if (quarter % 2 == 0) {
            Words words = meter_words(meter, info->minimum + (info->maximum - info->minimum) *
                                                                 (float)quarter / 4);
            words.text[strcspn(words.text, " ")] = '\0'; // The reading above has the unit.
            draw_text(cr, plot.x - 5, y, (Lettering){9, INK_FAINT, .align = ALIGN_RIGHT},
                      words.text);
        }
    }
}

void paint_trace(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const TacetValueInfo* info = tacet_meter_info(part->id);
    const Ink ink = trace_ink(panel, part->id);
    const Box plot = {box.x + 32, box.y + 35, box.width - 42, box.height - 47};
    draw_plate(cr, box, INK_WELL, INK_EDGE);
    draw_heading(cr, box.x + 10, box.y + 17, (Lettering){10, .ink = INK_LABEL}, info->label);
    draw_text(cr, plot.x + plot.width, box.y + 17, (Lettering){14, ink, ALIGN_RIGHT, .bold = true},
              meter_words(part->id, panel_reading(panel, part->id)).text);
    draw_trace_grid(cr, part->id, plot);

    const double start = trace_history(cr, panel->history[part->id], info, plot);
    cairo_line_to(cr, start, plot.y + plot.height);
    cairo_line_to(cr, plot.x + plot.width, plot.y + plot.height);
    use_shading(cr, plot, ink, 0.38, ink, 0.04);
    cairo_fill(cr);
    trace_history(cr, panel->history[part->id], info, plot);
    stroke_with(cr, ink, 1, 1.4);
}

void paint_counter(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const float count = panel->meters[part->id];
    const Ink ink = part->id == TACET_METER_UNREPAIRED ? INK_RED : INK_TEAL;
    const double right = box.x + box.width - 1;
    draw_heading(cr, right, box.y + 8, (Lettering){9, INK_LABEL, .align = ALIGN_RIGHT},
                 tacet_meter_info(part->id)->label);
    draw_text(cr, right, box.y + 24,
              (Lettering){14, count > 0 ? ink : INK_FAINT, ALIGN_RIGHT, true, box.width - 2},
              meter_words(part->id, count).text);
}

void paint_levels(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    (void)part;
    enum { STEP_DB = 12, BAR_WIDTH = 7 };
    const Box plot = {box.x + 7, box.y + 34, box.width - 14, box.height - 46};
    draw_plate(cr, box, INK_WELL, INK_EDGE);
    for (int depth = 0; depth < -(int)LEVEL_FLOOR_DB; depth += STEP_DB) {
        draw_text(
            cr, plot.x + plot.width / 2, plot.y + 3 - plot.height * depth / (double)LEVEL_FLOOR_DB,
            (Lettering){9, INK_FAINT, ALIGN_CENTRE, .room = 21}, number_words(-depth, 0, "").text);
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const bool input = side == SIDE_INPUT;
        const float level = panel->levels_db[side];
        const double x = input ? plot.x : plot.x + plot.width - BAR_WIDTH;
        const double empty = plot.height * (double)(level / LEVEL_FLOOR_DB);
        const Ink ink = input ? INK_LABEL : control_ink(panel, TACET_REDUCTION);
        draw_text(cr, input ? plot.x : plot.x + plot.width, box.y + 16,
                  (Lettering){10, ink, input ? ALIGN_LEFT : ALIGN_RIGHT}, input ? "In" : "Out");
        draw_line(cr, (Box){x, plot.y, BAR_WIDTH, plot.height}, INK_WHITE, 0.06);
        cairo_rectangle(cr, x, plot.y + empty, BAR_WIDTH, plot.height - empty);
        fill_with(cr, level >= 0 ? INK_RED : ink, 0.9);
    }
}
