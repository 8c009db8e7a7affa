#include "live/display.h"

#include <math.h>

enum { BAR_WIDTH = 30, BAR_RANGE_DB = 72 };

// With wrapping off, a narrow window cuts the lines short and their count stays true.
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"
#define NEXT_LINE "\033[K\n"

static double meter(const Panel* panel, TacetMeter which) {
    return (double)panel->meters[which];
}

static double control(const Panel* panel, TacetControl which) {
    return (double)panel->controls[which];
}

static void add_delay(const Panel* panel, GString* text) {
    const double engine_ms = panel_engine_ms(panel);
    const double device_ms = (double)panel->device_ms;
    g_string_append_printf(text, "%.1f ms (Tacet %.1f + devices %.1f)", engine_ms + device_ms,
                           engine_ms, device_ms);
}

static void add_bar(GString* text, const char* label, double share) {
    const long filled = lround(CLAMP(share, 0, 1) * BAR_WIDTH);
    g_string_append_printf(text, "%-7s [\033[1m", label);
    for (long place = 0; place < BAR_WIDTH; ++place) {
        g_string_append_c(text, place < filled ? '|' : ' ');
    }
    g_string_append(text, "\033[m]");
}

static void add_level(GString* text, const char* label, float level_db) {
    add_bar(text, label, 1 + (double)level_db / BAR_RANGE_DB);
    if (level_db <= PANEL_SILENCE_DB) {
        g_string_append(text, "  silent");
    } else {
        g_string_append_printf(text, " %4ld dB", lroundf(level_db));
    }
}

static void draw_meters(const Panel* panel, GString* text) {
    add_level(text, "Input", panel->input_db);
    g_string_append_printf(text, "   SNR          %ld dB" NEXT_LINE,
                           lround(meter(panel, TACET_METER_SNR)));
    add_level(text, "Output", panel->output_db);
    g_string_append_printf(text, "   Attenuation  %.0f dB" NEXT_LINE,
                           meter(panel, TACET_METER_ATTENUATION));
    add_bar(text, "Voice", meter(panel, TACET_METER_VOICE));
    g_string_append_printf(text, " %4.0f %%    Connections  %.0f %%" NEXT_LINE,
                           100 * meter(panel, TACET_METER_VOICE),
                           meter(panel, TACET_METER_CONNECTIONS));
    add_bar(text, "Music", meter(panel, TACET_METER_MUSIC));
    g_string_append_printf(text, " %4.0f %%" NEXT_LINE, 100 * meter(panel, TACET_METER_MUSIC));
    const size_t start = text->len;
    g_string_append(text, "Delay   ");
    add_delay(panel, text);
    g_string_append_printf(text, "%*sRepairs      %.0f", MAX(51 - (int)(text->len - start), 1), "",
                           meter(panel, TACET_METER_REPAIRED));
    if (meter(panel, TACET_METER_UNREPAIRED) > 0) {
        g_string_append_printf(text, ", %.0f failed", meter(panel, TACET_METER_UNREPAIRED));
    }
    g_autofree char* load = g_strdup_printf("%.1f %%", 100 * (double)panel->load);
    g_string_append_printf(text, NEXT_LINE "CPU     %-43sDropouts     %u" NEXT_LINE, load,
                           panel->dropouts);
}

const char* display_state(RunState state) {
    static const char* const states[] = {
        [RUN_STARTING] = "Starting",
        [RUN_ACTIVE] = "Running",
        [RUN_IDLE] = "Idle: no program is listening",
        [RUN_WAITING] = "Waiting for the microphone",
    };
    return states[state];
}

static void draw_state(const Panel* panel, GString* text) {
    g_string_append(text, display_state(panel->state));
    if (panel->is_recording) {
        const unsigned seconds = (unsigned)panel_seconds(panel);
        g_string_append_printf(text, ", recorded %u:%02u", seconds / 60, seconds % 60);
    }
    if (panel->frames_lost > 0) {
        g_string_append_printf(text, ", lost %.0f frames", (double)panel->frames_lost);
    }
    if (control(panel, TACET_LEARN) > 0) {
        g_string_append(text, "; learning the noise: stay quiet, then press n");
    } else if (panel->has_loaded_profile || panel->profiles_learned > 0) {
        g_string_append(text, "; noise profile held");
    }
    g_string_append(text, control(panel, TACET_FAULT_RATE) > 0 ? "; simulating faults" : "");
    g_string_append(text, NEXT_LINE);
}

static void add_toggle(GString* text, const char* label, bool is_on) {
    g_string_append_printf(text, is_on ? "\033[7m%s on\033[m    " : "%s off   ", label);
}

static void draw_keys(const Panel* panel, GString* text) {
    g_string_append_printf(text, "[- +] reduction %g dB   [< >] economy %g %%   ",
                           control(panel, TACET_REDUCTION), control(panel, TACET_ECONOMY));
    if (!panel->has_fixed_model) {
        const TacetValueInfo* info = tacet_control_info(TACET_MODEL);
        g_string_append_printf(text, "[m] model %s   ",
                               info->choices[(size_t)control(panel, TACET_MODEL)]);
    }
    g_string_append(text, "[q] quit" NEXT_LINE);
    if (panel->can_monitor && !panel->is_virtual) {
        add_toggle(text, "[p] playback", panel->monitor);
    }
    add_toggle(text, "[b] bypass", control(panel, TACET_ENABLED) == 0);
    if (!panel->is_virtual) {
        add_toggle(text, "[l] listen", control(panel, TACET_LISTEN) > 0);
    }
    add_toggle(text, "[n] learn", control(panel, TACET_LEARN) > 0);
    g_string_append_printf(text, NEXT_LINE "[[ ]] dereverb %g dB   [k] keep music %s",
                           control(panel, TACET_DEREVERB),
                           control(panel, TACET_KEEP_MUSIC) > 0 ? "on" : "off");
}

void display_draw(const Panel* panel, GString* text) {
    const size_t start = text->len;
    g_string_append(text, WRAP_OFF "\r" NEXT_LINE);
    draw_meters(panel, text);
    g_string_append(text, NEXT_LINE);
    draw_state(panel, text);
    draw_keys(panel, text);
    unsigned lines = 0;
    for (size_t index = start; index < text->len; ++index) {
        lines += text->str[index] == '\n';
    }
    g_string_append_printf(text, "\033[J\033[%uA\r" WRAP_ON, lines);
}

void display_line(const Panel* panel, GString* text) {
    g_string_append_printf(
        text,
        "time=%.0fs in=%lddB out=%lddB snr=%lddB voice=%.2f connections=%.0f%% repaired=%.0f "
        "unrepaired=%.0f cpu=%.1f%% dropouts=%u delay=%.1fms music=%.2f",
        panel_seconds(panel), lroundf(panel->input_db), lroundf(panel->output_db),
        lround(meter(panel, TACET_METER_SNR)), meter(panel, TACET_METER_VOICE),
        meter(panel, TACET_METER_CONNECTIONS), meter(panel, TACET_METER_REPAIRED),
        meter(panel, TACET_METER_UNREPAIRED), 100 * (double)panel->load, panel->dropouts,
        panel_engine_ms(panel) + (double)panel->device_ms, meter(panel, TACET_METER_MUSIC));
}

void display_summary(const Panel* panel, GString* text) {
    g_string_append_printf(text, "Cleaned %.1f s. Delay ", panel_seconds(panel));
    add_delay(panel, text);
    g_string_append_printf(text, ". Worst callback %.2f ms of %.1f. Dropouts: %u.",
                           (double)panel->worst_ms, (double)panel->block_ms, panel->dropouts);
}
