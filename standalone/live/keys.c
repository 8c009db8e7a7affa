#include "live/keys.h"

#include <glib.h>

enum { REDUCTION_STEP = 2, ECONOMY_STEP = 5, DEREVERB_STEP = 3, ESCAPE = 27 };

static void nudge(Panel* panel, TacetControl control, float step) {
    panel_set(panel, control, panel->controls[control] + step);
}

static void cycle(Panel* panel, TacetControl control) {
    const float next = panel->controls[control] + 1;
    panel_set(panel, control, next > tacet_control_info(control)->maximum ? 0 : next);
}

static void press(Panel* panel, char key) {
    if (key == '+' || key == '=') {
        nudge(panel, TACET_REDUCTION, REDUCTION_STEP);
    } else if (key == '-' || key == '_') {
        nudge(panel, TACET_REDUCTION, -REDUCTION_STEP);
    } else if (key == '>' || key == '.') {
        nudge(panel, TACET_ECONOMY, ECONOMY_STEP);
    } else if (key == '<' || key == ',') {
        nudge(panel, TACET_ECONOMY, -ECONOMY_STEP);
    } else if (key == ']') {
        nudge(panel, TACET_DEREVERB, DEREVERB_STEP);
    } else if (key == '[') {
        nudge(panel, TACET_DEREVERB, -DEREVERB_STEP);
    } else if (key == 'k') {
        cycle(panel, TACET_KEEP_MUSIC);
    } else if (key == 'm' && !panel->has_fixed_model) {
        cycle(panel, TACET_MODEL);
    } else if (key == 'b') {
        cycle(panel, TACET_ENABLED);
    } else if (key == 'l') {
        cycle(panel, TACET_LISTEN);
    } else if (key == 'n') {
        cycle(panel, TACET_LEARN);
    } else if (key == 'p' && panel->can_monitor && !panel->is_virtual) {
        panel->monitor = !panel->monitor;
    }
}

/// Skips the escape sequence at `*at`, and returns the key that an arrow stands for, or 0.
static char read_sequence(const char** at, const char* end) {
    const char* last = *at + 1;
    const bool is_long = last < end && (*last == '[' || *last == 'O');
    last += is_long;
    while (is_long && last < end && *last < '@') {
        ++last;
    }
    *at = MIN(last + 1, end);
    if (is_long && last < end && *last >= 'A' && *last <= 'D') {
        return "+-><"[*last - 'A'];
    }
    return 0;
}

bool keys_press(Panel* panel, const char* bytes, size_t count) {
    for (const char *at = bytes, *end = bytes + count; at < end;) {
        const char key = (char)(*at == ESCAPE ? read_sequence(&at, end) : g_ascii_tolower(*at++));
        if (key == 'q') {
            return false;
        }
        press(panel, key);
    }
    return true;
}
