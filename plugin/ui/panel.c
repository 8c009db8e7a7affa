#include "panel.h"

#include <tacet/preset.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert(PART_COUNT < 32, "a bit for each part, and one to spare for EVERY_PART");

enum { READING_POINTS = HISTORY_HZ / 4 };

static const float third_octave = 0.2316F; // Of the band's centre frequency.
static const float least_visible_db = 0.05F;
static const float level_fall_db = 24.0F / HISTORY_HZ;

static float bound(float value, float minimum, float maximum) {
    return fminf(fmaxf(value, minimum), maximum); // NaN gives the minimum.
}

static void mark(Panel* self, const Part* part) {
    if (part && part_is_shown(part, self->layout)) {
        self->stale |= 1U << (unsigned)(part - parts);
    }
}

static void mark_kind(Panel* self, PartKind kind, unsigned id) {
    for (const Part* part = parts; part < parts + PART_COUNT; ++part) {
        if (part->kind == kind && part->id == id) {
            mark(self, part);
        }
    }
}

bool panel_preset_sets(const Panel* self, TacetControl control) {
    return parameter_info(control)->in_presets && (control != TACET_LINK || self->layout.stereo);
}

static bool matches(const Panel* self, const TacetPreset* preset) {
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        if (panel_preset_sets(self, control) &&
            self->controls.values[control] != preset->controls.values[control]) {
            return false;
        }
    }
    return true;
}

static void find_preset(Panel* self) {
    TacetPreset preset;
    bool found = false;
    for (size_t index = 0; !found && tacet_preset_name(index); ++index) {
        found = tacet_preset_builtin(tacet_preset_name(index), &preset) && matches(self, &preset);
    }
    const char* label = found ? preset.label : "";
    if (strcmp(self->preset, label) != 0) {
        snprintf(self->preset, sizeof self->preset, "%s", label);
        mark_kind(self, PART_PRESETS, 0);
    }
}

void panel_init(Panel* self, unsigned channels) {
    *self = (Panel){.layout.stereo = channels == 2,
                    .controls = parameters_default(),
                    .stale = EVERY_PART,
                    .peaks_db = {LEVEL_FLOOR_DB, LEVEL_FLOOR_DB},
                    .levels_db = {LEVEL_FLOOR_DB, LEVEL_FLOOR_DB}};
    find_preset(self);
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        self->meters[meter] = tacet_meter_info(meter)->initial;
        for (size_t point = 0; point < HISTORY_POINTS; ++point) {
            self->history[meter][point] = NAN;
        }
    }
}

void panel_destroy(Panel* self) {
    menu_close(&self->menu);
}

void panel_set_control(Panel* self, Parameter control, float value) {
    const float legal = parameter_clamp(control, value);
    if (legal == self->controls.values[control]) {
        return;
    }
    self->controls.values[control] = legal;
    find_preset(self);
    if (parameter_info(control)->kind == TACET_NUMBER && control != TACET_FAULT_RATE) {
        mark_kind(self, PART_KNOB, control);
    } else {
        self->stale = EVERY_PART; // Modes show in several places, and seldom change.
    }
}

void panel_set_meter(Panel* self, TacetMeter meter, float value) {
    const TacetValueInfo* info = tacet_meter_info(meter);
    const float legal = bound(value, info->minimum, info->maximum);
    if (legal == self->meters[meter]) {
        return;
    }
    self->meters[meter] = legal;
    mark_kind(self, PART_LATENCY, meter);
    mark_kind(self, PART_COUNTER, meter);
    if (meter == TACET_METER_REPAIRED || meter == TACET_METER_UNREPAIRED) {
        mark_kind(self, PART_GUARD_BAR, 0);
    }
}

void panel_set_profile(Panel* self, float status) {
    const ProfileStatus legal = (ProfileStatus)bound(status, PROFILE_NONE, PROFILE_TOO_SHORT);
    if (legal != self->profile) {
        self->profile = legal;
        self->stale = EVERY_PART;
    }
}

void panel_set_peaks(Panel* self, const float peaks[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        self->peaks_db[side] = bound(20 * log10f(peaks[side]), self->peaks_db[side], 0);
    }
}

void panel_set_rate(Panel* self, double rate_hz) {
    if (rate_hz != self->rate_hz) {
        self->rate_hz = rate_hz;
        mark_kind(self, PART_LATENCY, TACET_METER_LATENCY);
    }
}

void panel_set_model(Panel* self, const char* path, const char* message) {
    snprintf(self->model_path, sizeof self->model_path, "%s", path);
    panel_set_alert(self, message);
    self->stale = EVERY_PART;
}

void panel_set_alert(Panel* self, const char* message) {
    if (strcmp(self->alert, message) != 0) {
        snprintf(self->alert, sizeof self->alert, "%s", message);
        mark_kind(self, PART_HELP, 0);
    }
}

void panel_set_curve(Panel* self, CurveKind kind, const float* hz, const float* db, size_t count) {
    if (count > CURVE_MAX_POINTS) {
        return;
    }
    Curve* curve = &self->curves[kind];
    const bool jumps = count != curve->count || kind == CURVE_PROFILE;
    bool moved = count != curve->count;
    curve->count = count;
    for (size_t point = 0; point < count; ++point) {
        const float centre = bound(hz[point], 1, 1e5F);
        const float level = db[point] + 10 * log10f(third_octave * centre);
        const float target = bound(level, CURVE_FLOOR_DB, CURVE_CEILING_DB);
        const float gap = target - curve->db[point];
        if (centre != curve->hz[point] || fabsf(gap) > least_visible_db) {
            const float smoothing = gap > 0 ? 0.55F : 0.2F; // Quick to rise, slow to fall.
            curve->hz[point] = centre;
            curve->db[point] = jumps ? target : curve->db[point] + smoothing * gap;
            moved = true;
        }
    }
    if (moved) {
        mark_kind(self, PART_SPECTRUM, 0);
    }
}

void panel_hover(Panel* self, const Part* part) {
    if (part != self->hovered) {
        mark(self, self->hovered);
        mark(self, part);
        mark_kind(self, PART_HELP, 0);
        self->hovered = part;
    }
}

void panel_toggle_drawer(Panel* self) {
    self->layout.drawer_open = !self->layout.drawer_open;
    self->stale = EVERY_PART;
}

static bool is_flat(const float* history, size_t from, float value) {
    for (size_t point = from; point < HISTORY_POINTS; ++point) {
        if (history[point] != value) {
            return false;
        }
    }
    return true;
}

static void record(Panel* self, TacetMeter meter) {
    float* history = self->history[meter];
    const float value = self->meters[meter];
    if (!is_flat(history, 0, value)) {
        mark_kind(self, PART_TRACE, meter);
    }
    if (!is_flat(history, HISTORY_POINTS - READING_POINTS, value)) {
        mark_kind(self, PART_ATTENUATION, meter);
    }
    memmove(history, history + 1, (HISTORY_POINTS - 1) * sizeof *history);
    history[HISTORY_POINTS - 1] = value;
}

static void move_levels(Panel* self) {
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const float level = fmaxf(self->peaks_db[side], self->levels_db[side] - level_fall_db);
        if (level != self->levels_db[side]) {
            mark_kind(self, PART_LEVELS, 0);
        }
        self->levels_db[side] = level;
        self->peaks_db[side] = LEVEL_FLOOR_DB;
    }
}

void panel_advance(Panel* self, double seconds) {
    const double step = 1.0 / HISTORY_HZ;
    if (seconds - self->history_time > 1) { // Just opened, or hidden for a while.
        self->history_time = seconds - step;
    }
    while (self->history_time + step <= seconds) {
        self->history_time += step;
        move_levels(self);
        for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
            record(self, meter);
        }
    }
}

float panel_reading(const Panel* self, TacetMeter meter) {
    const float* history = self->history[meter];
    float sum = 0;
    for (size_t point = HISTORY_POINTS - READING_POINTS; point < HISTORY_POINTS; ++point) {
        sum += history[point];
    }
    return isnan(sum) ? self->meters[meter] : sum / READING_POINTS;
}

bool panel_is_on(const Panel* self, Parameter control) {
    return self->controls.values[control] > 0;
}

bool panel_plays_own_model(const Panel* self) {
    return *self->model_path && panel_is_on(self, PARAMETER_OWN_MODEL);
}
