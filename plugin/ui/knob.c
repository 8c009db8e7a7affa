#include "paint.h"
#include "values.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    double x, y, radius;
    double travel;
    Ink ink;
    bool hovered;
} Dial;

static double angle_at(double travel) {
    return M_PI * (0.75 + 1.5 * travel);
}

static void trace_spoke(cairo_t* cr, Dial dial, double travel, double from, double to) {
    const double angle = angle_at(travel);
    cairo_move_to(cr, dial.x + from * cos(angle), dial.y + from * sin(angle));
    cairo_line_to(cr, dial.x + to * cos(angle), dial.y + to * sin(angle));
}

static void draw_track(cairo_t* cr, Dial dial, double width) {
    cairo_arc(cr, dial.x, dial.y, dial.radius, angle_at(0), angle_at(1));
    stroke_with(cr, INK_WELL, 1, width + 2);
    if (dial.travel > 0) {
        cairo_arc(cr, dial.x, dial.y, dial.radius, angle_at(0), angle_at(dial.travel));
        stroke_glowing(cr, dial.ink, width);
    }
}

static void draw_cap(cairo_t* cr, Dial dial, double radius) {
    for (int spread = 1; spread <= 5; ++spread) {
        trace_circle(cr, dial.x, dial.y + radius * 0.07, radius + spread * radius * 0.025);
        fill_with(cr, INK_BLACK, 0.13);
    }
    const Box cap = {dial.x - radius, dial.y - radius, 2 * radius, 2 * radius};
    trace_circle(cr, dial.x, dial.y, radius);
    use_shading(cr, cap, dial.hovered ? INK_LABEL : INK_FAINT, 1, INK_WINDOW, 1);
    cairo_fill(cr);
    trace_circle(cr, dial.x, dial.y, radius - 1.2);
    use_shading(cr, cap, INK_RAISED, 1, INK_CARD, 1);
    cairo_fill(cr);
}

static void draw_scale(cairo_t* cr, Dial dial, const TacetValueInfo* info) {
    enum { TICKS = 30, TICKS_A_NUMBER = 5 };
    for (int tick = 0; tick <= TICKS; ++tick) {
        const double travel = (double)tick / TICKS;
        const bool numbered = tick % TICKS_A_NUMBER == 0;
        trace_spoke(cr, dial, travel, dial.radius + 9, dial.radius + (numbered ? 14 : 11));
        stroke_with(cr, travel <= dial.travel ? dial.ink : INK_FAINT, numbered ? 0.9 : 0.5, 1);
        if (numbered) {
            const double value =
                (double)info->minimum * (1 - travel) + (double)info->maximum * travel;
            char number[16];
            snprintf(number, sizeof number, "%.0f", value);
            draw_text(cr, dial.x + (dial.radius + 25) * cos(angle_at(travel)),
                      dial.y + (dial.radius + 24) * sin(angle_at(travel)),
                      (Lettering){10, INK_FAINT, .align = ALIGN_CENTRE}, number);
        }
    }
}

static void draw_large(cairo_t* cr, Dial dial, const TacetValueInfo* info, float value) {
    const double cap = dial.radius - 13;
    draw_scale(cr, dial, info);
    draw_track(cr, dial, 6);
    draw_cap(cr, dial, cap);
    trace_circle(cr, dial.x, dial.y, cap - 15);
    use_shading(cr, (Box){0, dial.y - cap, 0, 2 * cap}, INK_WELL, 1, INK_CARD, 1);
    cairo_fill(cr);
    trace_spoke(cr, dial, dial.travel, cap - 11, cap - 5);
    stroke_with(cr, INK_TEXT, 1, 3);

    char number[16];
    snprintf(number, sizeof number, "%.1f", (double)value);
    draw_text(cr, dial.x, dial.y - 4, (Lettering){27, INK_TEXT, ALIGN_CENTRE, true, 68}, number);
    draw_text(cr, dial.x, dial.y + 21, (Lettering){12, INK_LABEL, .align = ALIGN_CENTRE},
              info->unit);
}

static void draw_small(cairo_t* cr, Dial dial) {
    const double cap = dial.radius - 8;
    draw_track(cr, dial, 3.5);
    draw_cap(cr, dial, cap);
    trace_spoke(cr, dial, dial.travel, cap * 0.35, cap - 4);
    stroke_with(cr, INK_TEXT, 1, 2.2);
}

/// Covers the knob's reading with what has been typed so far.
static void draw_entry(cairo_t* cr, const Panel* panel, Box field, double size, Ink ink) {
    const double centre = field.x + field.width / 2;
    const double middle = field.y + field.height / 2;
    draw_plate(cr, field, INK_WELL, ink);
    const double width = draw_text(
        cr, centre, middle, (Lettering){size, INK_TEXT, ALIGN_CENTRE, .room = field.width - 12},
        panel->typed);
    draw_line(cr, (Box){centre + width / 2 + 1, middle - size / 2, 1, size}, ink, 1);
}

void paint_knob(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const TacetValueInfo* info = parameter_info(part->id);
    const float value = panel->controls.values[part->id];
    const Words words = value_words(part->id, value);
    const double centre = box.x + box.width / 2;
    Dial dial = {.x = centre,
                 .travel = value_travel(part->id, value),
                 .ink = control_ink(panel, part->id),
                 .hovered = panel->hovered == part};
    Box field = {box.x, box.y + 79, box.width, 22};
    if (part->id == TACET_REDUCTION) {
        dial.y = box.y + 134;
        dial.radius = 72;
        draw_heading(cr, centre, box.y + 12, (Lettering){13, INK_TEXT, .align = ALIGN_CENTRE},
                     info->label);
        draw_large(cr, dial, info, value);
        field = (Box){centre - 38, dial.y - 22, 76, 34};
    } else if (part->placement == IN_DRAWER) {
        dial.x = box.x + 29;
        dial.y = box.y + 39;
        dial.radius = 24;
        draw_small(cr, dial);
        draw_heading(cr, box.x + 64, box.y + 16, (Lettering){10, INK_LABEL, .room = 62},
                     info->label);
        draw_text(cr, box.x + 64, box.y + 45, (Lettering){14, INK_TEXT, .room = 70}, words.text);
        field = (Box){box.x + 60, box.y + 34, 76, 22};
    } else {
        dial.y = box.y + 52;
        dial.radius = 26;
        draw_small(cr, dial);
        draw_heading(cr, centre, box.y + 9, (Lettering){10, INK_LABEL, .align = ALIGN_CENTRE},
                     info->label);
        draw_text(cr, centre, box.y + 90, (Lettering){13, INK_TEXT, .align = ALIGN_CENTRE},
                  words.text);
    }
    if (panel->typing == part) {
        draw_entry(cr, panel, field, 0.6 * field.height, dial.ink);
    }
}
