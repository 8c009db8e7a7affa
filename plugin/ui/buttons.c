#include "paint.h"
#include "values.h"

#include <math.h>
#include <stdio.h>

static void draw_key(cairo_t* cr, Box box, double radius, Ink ink, bool lit, bool hovered) {
    trace_rounded(cr, box_inset(box, 0.5), radius);
    if (lit) {
        use_shading(cr, box, ink, 0.30, ink, 0.14);
    } else {
        use_shading(cr, box, INK_RAISED, 0.9, INK_EDGE, 0.7);
    }
    cairo_fill_preserve(cr);
    if (lit) {
        stroke_with(cr, ink, hovered ? 1 : 0.7, 1);
    } else {
        stroke_with(cr, hovered ? INK_FAINT : INK_RAISED, 1, 1);
    }
}

void paint_choice(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const unsigned count = (unsigned)parameter_info(part->id)->maximum + 1;
    const unsigned chosen = (unsigned)panel->controls.values[part->id];
    const bool hovered = panel->hovered == part;
    draw_plate(cr, box, INK_WELL, hovered ? INK_RAISED : INK_EDGE);
    for (unsigned choice = 0; choice < count; ++choice) {
        const double width = box.width / count;
        const Box cell = {box.x + width * choice, box.y, width, box.height};
        const bool lit =
            choice == chosen && !(part->id == TACET_MODEL && panel_plays_own_model(panel));
        if (lit) {
            draw_key(cr, box_inset(cell, 3), 4, control_ink(panel, part->id), true, hovered);
        }
        draw_text(cr, cell.x + width / 2, cell.y + cell.height / 2,
                  (Lettering){12, lit ? INK_TEXT : INK_LABEL, ALIGN_CENTRE, lit, width - 12},
                  value_words(part->id, (float)choice).text);
    }
}

void paint_button(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const bool lit = panel_is_on(panel, part->id);
    const Ink ink = control_ink(panel, part->id);
    const double middle = box.y + box.height / 2;
    const double centre = box.x + box.width / 2 + 8;
    draw_key(cr, box, 5, ink, lit, panel->hovered == part);
    const double width =
        draw_text(cr, centre, middle, (Lettering){12, INK_TEXT, ALIGN_CENTRE, .bold = true},
                  parameter_info(part->id)->label);
    draw_lamp(cr, centre - width / 2 - 13, middle, ink, lit);
}

void paint_switch(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const bool lit = panel_is_on(panel, part->id);
    const double middle = box.y + box.height / 2;
    const Box slot = {box.x + 2, middle - 9, 34, 18};
    trace_rounded(cr, slot, 9);
    fill_with(cr, INK_WELL, 1);
    if (lit) {
        draw_key(cr, slot, 8.5, control_ink(panel, part->id), true, false);
    }
    trace_circle(cr, slot.x + (lit ? 25 : 9), middle, 6);
    fill_with(cr, lit ? control_ink(panel, part->id) : INK_FAINT, 1);
    draw_text(
        cr, box.x + 45, middle,
        (Lettering){12, panel->hovered == part ? INK_TEXT : INK_LABEL, .room = box.width - 46},
        parameter_info(part->id)->label);
}

void paint_power(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const bool lit = panel_is_on(panel, part->id);
    const double x = box.x + box.width / 2;
    const double y = box.y + box.height / 2;
    draw_key(cr, box_inset(box, 1), 14.5, INK_TEAL, lit, panel->hovered == part);
    cairo_arc(cr, x, y + 0.5, 6.5, -0.3 * M_PI, 1.3 * M_PI);
    cairo_move_to(cr, x, y - 7.5);
    cairo_line_to(cr, x, y - 0.5);
    stroke_with(cr, lit ? INK_TEAL : INK_LABEL, 1, 1.8);
}

static void draw_menu_key(cairo_t* cr, Box box, Ink ink, bool lit, bool hovered,
                          const char* label) {
    const double middle = box.y + box.height / 2;
    draw_key(cr, box, 5, ink, lit, hovered);
    draw_name(cr, box.x + 10, middle,
              (Lettering){12, lit ? INK_TEXT : INK_LABEL, .bold = lit, .room = box.width - 34},
              label);
    draw_chevron(cr, box.x + box.width - 14, middle, 1, INK_LABEL);
}

void paint_own_model(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const char* name = *panel->model_path ? path_name(panel->model_path) : "Own model";
    char stem[MODEL_PATH_BYTES];
    snprintf(stem, sizeof stem, "%.*s", (int)model_stem_length(name), name);
    draw_menu_key(cr, box, control_ink(panel, part->id), panel_plays_own_model(panel),
                  panel->hovered == part, stem);
}

void paint_presets(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    draw_menu_key(cr, box, INK_LABEL, false, panel->hovered == part,
                  *panel->preset ? panel->preset : "Presets");
}
