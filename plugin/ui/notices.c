// The parts that speak in words: the profile's status, the guard's summary and the help line.
#include "paint.h"
#include "values.h"

#include <stdio.h>

typedef struct {
    const char* title;
    const char* advice;
    Ink ink;
} Notice;

static Notice profile_notice(const Panel* panel) {
    if (panel->profile == PROFILE_LEARNING) {
        return (Notice){"Learning…", "Play noise alone, then switch Learn off", INK_AMBER};
    }
    if (panel->profile == PROFILE_TOO_SHORT) {
        return (Notice){"Nothing learned", "Learn needs half a second that is not silent", INK_RED};
    }
    const bool held = panel->profile == PROFILE_HELD;
    Notice notice = {"No profile", "Noise is tracked automatically", INK_LABEL};
    if (held && panel_is_on(panel, TACET_USE_PROFILE)) {
        notice = (Notice){"Profile held", "In use, and saved with the session", INK_AMBER};
    } else if (held) {
        notice = (Notice){"Profile held", "Not in use: noise is tracked automatically", INK_LABEL};
    }
    if (panel_is_on(panel, TACET_LEARN)) {
        notice.advice = "Not learning: switch Learn off, then on";
    }
    return notice;
}

void paint_profile(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    (void)part;
    const Notice notice = profile_notice(panel);
    const double x = box.x + 12;
    const double y = box.y + box.height / 2;
    trace_circle(cr, x, y, 9);
    if (panel->profile == PROFILE_HELD) {
        fill_with(cr, notice.ink, 1);
        cairo_move_to(cr, x - 4, y + 0.5);
        cairo_rel_line_to(cr, 2.8, 2.8);
        cairo_rel_line_to(cr, 5.4, -6.2);
        stroke_with(cr, INK_WELL, 1, 2);
    } else {
        stroke_with(cr, notice.ink, 0.6, 1.2);
        draw_lamp(cr, x, y, notice.ink, panel->profile != PROFILE_NONE);
    }
    draw_text(cr, x + 19, y - 8, (Lettering){12, notice.ink, .bold = true}, notice.title);
    draw_text(cr, x + 19, y + 8, (Lettering){11, INK_FAINT, .room = box.width - 34}, notice.advice);
}

static void draw_hazard(cairo_t* cr, Box box) {
    enum { STRIPE = 12 };
    cairo_save(cr);
    trace_rounded(cr, box_inset(box, 0.5), 6);
    use_ink(cr, INK_RED, 0.22);
    cairo_fill_preserve(cr);
    cairo_clip_preserve(cr);
    stroke_with(cr, INK_RED, 1, 2);
    for (int offset = 0; offset < box.width + box.height; offset += 2 * STRIPE) {
        cairo_move_to(cr, box.x + offset, box.y);
        cairo_rel_line_to(cr, -box.height, box.height);
    }
    stroke_with(cr, INK_RED, 0.13, STRIPE * 0.7);
    cairo_restore(cr);
}

void paint_guard_bar(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    const float* values = panel->controls.values;
    const bool simulating = panel_is_on(panel, TACET_FAULT_RATE);
    const Ink ink = simulating || panel->hovered == part ? INK_TEXT : INK_LABEL;
    const double y = box.y + box.height / 2;
    char text[200];
    if (simulating) {
        draw_hazard(cr, box);
        snprintf(text, sizeof text, "Simulating faults: %s at %s",
                 parameter_info(TACET_FAULT_KIND)->choices[(int)values[TACET_FAULT_KIND]],
                 value_words(TACET_FAULT_RATE, values[TACET_FAULT_RATE]).text);
    } else {
        snprintf(text, sizeof text, "%s", value_words(TACET_GUARD, values[TACET_GUARD]).text);
    }
    draw_chevron(cr, box.x + 18, y, panel->layout.drawer_open ? 1 : -1, ink);
    const double heading =
        draw_heading(cr, box.x + 32, y, (Lettering){10, .ink = ink}, "Weight guard");
    draw_text(cr, box.x + 44 + heading, y,
              (Lettering){11, simulating ? INK_TEXT : INK_FAINT, .bold = simulating, .room = 240},
              text);
    if (panel->layout.drawer_open) {
        draw_line(cr, (Box){box.x + 1, box.y + box.height - 1, box.width - 2, 1}, INK_EDGE,
                  simulating ? 0 : 1);
        return;
    }
    snprintf(text, sizeof text, "%.0f repaired  ·  %.0f unrepaired",
             (double)panel->meters[TACET_METER_REPAIRED],
             (double)panel->meters[TACET_METER_UNREPAIRED]);
    draw_text(cr, box.x + box.width - 12, y,
              (Lettering){11, simulating ? INK_TEXT : INK_FAINT, ALIGN_RIGHT, .room = 200}, text);
}

static Notice help_for(const Part* part) {
    const TacetValueInfo* info = NULL;
    switch (part ? part->kind : PART_HELP) {
    case PART_HELP:
        return (Notice){"",
                        "Drag or scroll a knob  ·  Shift for fine steps  ·  Double-click to reset  "
                        "·  Right-click to type",
                        INK_FAINT};
    case PART_SPECTRUM:
        return (Notice){"Spectrum",
                        "Level in each third of an octave; the grey area is what is removed",
                        INK_LABEL};
    case PART_LEVELS:
        return (Notice){"Levels", "Peaks of the input and the output in dBFS; red at full scale",
                        INK_LABEL};
    case PART_PRESETS:
        return (Notice){"Presets",
                        "Starting points for common jobs; your profile and your own model stay",
                        INK_LABEL};
    case PART_OWN_MODEL:
        return (Notice){"Own model", "Load a file from tacet train; it is saved inside the session",
                        INK_LABEL};
    case PART_GUARD_BAR:
        return (Notice){"Weight guard",
                        "Advanced: protect the network's weights, and simulate memory faults",
                        INK_LABEL};
    case PART_PROFILE:
        return (Notice){"Noise profile", PROFILE_STATUS_HELP, INK_LABEL};
    default:
        info = part_is_control(part) ? parameter_info(part->id) : tacet_meter_info(part->id);
        return (Notice){info->label, info->help, INK_LABEL};
    }
}

void paint_help(cairo_t* cr, const Panel* panel, const Part* part, Box box) {
    (void)part;
    if (*panel->alert) {
        draw_name(cr, box.x + 4, box.y + box.height / 2,
                  (Lettering){12, INK_RED, .bold = true, .room = box.width - 8}, panel->alert);
        return;
    }
    const Notice help =
        panel->typing ? (Notice){parameter_info(panel->typing->id)->label,
                                 "Type a value  ·  Enter to set it  ·  Esc to leave it", INK_LABEL}
                      : help_for(panel->hovered);
    const double y = box.y + box.height / 2;
    const double title =
        draw_text(cr, box.x + 4, y, (Lettering){11, INK_TEXT, .bold = true}, help.title);
    draw_text(cr, box.x + 4 + (title > 0 ? title + 10 : 0), y,
              (Lettering){11, help.ink, .room = box.width - title - 20}, help.advice);
}
