#include "paint.h"

#include <math.h>

static Painter* const painters[PART_KIND_COUNT] = {
    [PART_KNOB] = paint_knob,           [PART_CHOICE] = paint_choice,
    [PART_BUTTON] = paint_button,       [PART_SWITCH] = paint_switch,
    [PART_OWN_MODEL] = paint_own_model, [PART_POWER] = paint_power,
    [PART_LATENCY] = paint_latency,     [PART_ATTENUATION] = paint_attenuation,
    [PART_TRACE] = paint_trace,         [PART_COUNTER] = paint_counter,
    [PART_SPECTRUM] = paint_spectrum,   [PART_LEVELS] = paint_levels,
    [PART_PRESETS] = paint_presets,     [PART_PROFILE] = paint_profile,
    [PART_GUARD_BAR] = paint_guard_bar, [PART_HELP] = paint_help,
};

Ink control_ink(const Panel* panel, Parameter control) {
    if (!panel_is_on(panel, TACET_ENABLED)) {
        return INK_FAINT;
    }
    switch (control) {
    case TACET_LEARN:
    case TACET_USE_PROFILE:
        return INK_AMBER;
    case TACET_GATE: // The colours of the meters that drive them.
    case TACET_LISTEN:
        return INK_VIOLET;
    case TACET_KEEP_MUSIC:
        return INK_GREEN;
    case TACET_ECONOMY:
        return INK_BLUE;
    case TACET_FAULT_KIND:
    case TACET_FAULT_RATE:
        return panel_is_on(panel, TACET_FAULT_RATE) ? INK_RED : INK_LABEL;
    default:
        return INK_TEAL;
    }
}

/// The sign for a long rest, which a score marks "tacet".
static void draw_logo(cairo_t* cr, double x, double y) {
    cairo_rectangle(cr, x, y - 9, 2, 18);
    cairo_rectangle(cr, x + 2, y - 3, 22, 6);
    cairo_rectangle(cr, x + 24, y - 9, 2, 18);
    fill_with(cr, INK_TEAL, 1);
}

static void draw_header(cairo_t* cr, Layout layout) {
    const Box header = {0, 0, PANEL_WIDTH, HEADER_HEIGHT};
    const double middle = HEADER_HEIGHT / 2.0;
    cairo_rectangle(cr, 0, 0, header.width, header.height);
    use_shading(cr, header, INK_EDGE, 0.85, INK_CARD, 1);
    cairo_fill(cr);
    draw_line(cr, (Box){0, HEADER_HEIGHT, PANEL_WIDTH, 1}, INK_BLACK, 0.6);
    draw_logo(cr, 20, middle);
    const double name = draw_text(cr, 56, middle, (Lettering){22, INK_TEXT, .bold = true}, "Tacet");
    draw_text(cr, 66 + name, middle + 4, (Lettering){11, INK_FAINT, .room = 100 - name},
              layout.stereo ? "stereo" : "mono");
}

/// Names the rows of choices, which have no room for a label of their own.
static void draw_choice_labels(cairo_t* cr, Layout layout) {
    for (const Part* part = parts; part < parts + PART_COUNT; ++part) {
        if (part->kind != PART_CHOICE || !part_is_shown(part, layout)) {
            continue;
        }
        const Box box = part_box(part, layout);
        const char* label = parameter_info(part->id)->label;
        if (part->placement == IN_DRAWER) {
            draw_heading(cr, box.x + 1, box.y - 14, (Lettering){10, .ink = INK_LABEL}, label);
        } else {
            draw_heading(cr, box.x - 12, box.y + box.height / 2,
                         (Lettering){10, INK_LABEL, .align = ALIGN_RIGHT}, label);
        }
    }
}

static void draw_backdrop(cairo_t* cr, Layout layout) {
    use_ink(cr, INK_WINDOW, 1);
    cairo_paint(cr);
    draw_header(cr, layout);
    for (unsigned card = 0; card < CARD_COUNT; ++card) {
        draw_plate(cr, card_box(card, layout), INK_CARD, INK_EDGE);
    }
    draw_choice_labels(cr, layout);
}

static cairo_rectangle_int_t pixels_of(Box box, double scale) {
    const int left = (int)floor(box.x * scale);
    const int top = (int)floor(box.y * scale);
    return (cairo_rectangle_int_t){left, top, (int)ceil((box.x + box.width) * scale) - left,
                                   (int)ceil((box.y + box.height) * scale) - top};
}

/// Returns a context that draws at `scale`, inside the pixels that cover `box` alone.
static cairo_t* begin_within(cairo_surface_t* image, double scale, Box box) {
    cairo_t* cr = cairo_create(image);
    const cairo_rectangle_int_t pixels = pixels_of(box, scale);
    cairo_rectangle(cr, pixels.x, pixels.y, pixels.width, pixels.height);
    cairo_clip(cr);
    cairo_scale(cr, scale, scale);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);

    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);
    return cr;
}

static void repaint(cairo_surface_t* image, double scale, const Panel* panel, const Part* part,
                    cairo_region_t* touched) {
    const Box box = part ? part_box(part, panel->layout) : (Box){0, 0, PANEL_WIDTH, PANEL_HEIGHT};
    cairo_t* cr = begin_within(image, scale, box);
    draw_backdrop(cr, panel->layout);
    if (part) {
        painters[part->kind](cr, panel, part, box);
    }
    paint_menu(cr, &panel->menu);
    cairo_destroy(cr);
    const cairo_rectangle_int_t pixels = pixels_of(box, scale);
    cairo_region_union_rectangle(touched, &pixels);
}

cairo_rectangle_int_t paint_stale(cairo_surface_t* image, double scale, Panel* panel) {
    cairo_region_t* touched = cairo_region_create();
    if (panel->stale == EVERY_PART) {
        repaint(image, scale, panel, NULL, touched);
    }
    for (unsigned index = 0; index < PART_COUNT; ++index) {
        if ((panel->stale >> index & 1U) && part_is_shown(&parts[index], panel->layout)) {
            repaint(image, scale, panel, &parts[index], touched);
        }
    }
    panel->stale = 0;
    cairo_rectangle_int_t extents;
    cairo_region_get_extents(touched, &extents);
    cairo_region_destroy(touched);
    return extents;
}
