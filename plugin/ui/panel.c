#include "panel.h"

#include <math.h>
#include <string.h>

_Static_assert(PART_COUNT < 32, "a bit for each part, and one to spare for EVERY_PART");

enum { READING_POINTS = HISTORY_HZ / 4 };

static const float third_octave = 0.2316F; // Of the band's centre frequency.
static const float least_visible_db = 0.05F;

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

void panel_init(Panel* self, unsigned channels) {
    *self = (Panel){
        .layout.stereo = channels == 2, .controls = tacet_controls_default(), .stale = EVERY_PART};
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        self->meters[meter] = tacet_meter_info(meter)->initial;
        for (size_t point = 0; point < HISTORY_POINTS; ++point) {
            self->history[meter][point] = NAN;
        }
    }
}

void panel_set_control(Panel* self, TacetControl control, float value) {
    const float legal = tacet_control_clamp(control, value);
    if (legal == self->controls.values[control]) {
        return;
    }
    self->controls.values[control] = legal;
    if (tacet_control_info(control)->kind == TACET_NUMBER && control != TACET_FAULT_RATE) {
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

void panel_set_curve(Panel* self, CurveKind kind, const float* points, size_t count) {
    if (count > CURVE_MAX_POINTS) {
        return;
    }
    Curve* curve = &self->curves[kind];
    const bool jumps = count != curve->count || kind == CURVE_PROFILE;
    bool moved = count != curve->count;
    curve->count = count;
    for (size_t point = 0; point < count; ++point) {
        const float hz = bound(points[point], 1, 1e5F);
        const float level = points[count + point] + 10 * log10f(third_octave * hz);
        const float target = bound(level, CURVE_FLOOR_DB, CURVE_CEILING_DB);
        const float gap = target - curve->db[point];
        if (hz != curve->hz[point] || fabsf(gap) > least_visible_db) {
            const float pace = gap > 0 ? 0.55F : 0.2F; // Quick to rise, slow to fall.
            curve->hz[point] = hz;
            curve->db[point] = jumps ? target : curve->db[point] + pace * gap;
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

void panel_advance(Panel* self, double seconds) {
    const double step = 1.0 / HISTORY_HZ;
    if (seconds - self->history_time > 1) { // Just opened, or hidden for a while.
        self->history_time = seconds - step;
    }
    while (self->history_time + step <= seconds) {
        self->history_time += step;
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

bool panel_is_on(const Panel* self, TacetControl control) {
    return self->controls.values[control] > 0;
}
