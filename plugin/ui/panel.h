/// What the window shows, and which parts of it are out of date. It knows neither X11 nor LV2.
#ifndef TACET_UI_PANEL_H
#define TACET_UI_PANEL_H

#include "../ports.h"
#include "layout.h"

#include <tacet/controls.h>

#include <stddef.h>
#include <stdint.h>

enum { HISTORY_HZ = 20, HISTORY_POINTS = 10 * HISTORY_HZ };

#define CURVE_FLOOR_DB (-100.0F)
#define CURVE_CEILING_DB (-10.0F)
#define EVERY_PART UINT32_MAX

/// Levels in third-octave bands, in which pink noise is flat and speech fills the display.
typedef struct {
    size_t count;
    float hz[CURVE_MAX_POINTS];
    float db[CURVE_MAX_POINTS];
} Curve;

typedef struct {
    Layout layout;
    double rate_hz; ///< 0 if the host does not say.
    TacetControls controls;
    float meters[TACET_METER_COUNT];
    ProfileStatus profile;
    Curve curves[CURVE_COUNT];
    float history[TACET_METER_COUNT][HISTORY_POINTS]; ///< Newest last; NaN before the first.
    double history_time;
    const Part* hovered;
    uint32_t stale; ///< A bit for each part; EVERY_PART takes in the space between them.
} Panel;

void panel_init(Panel* self, unsigned channels);

/// These take any float.
void panel_set_control(Panel* self, TacetControl control, float value);
void panel_set_meter(Panel* self, TacetMeter meter, float value);
void panel_set_profile(Panel* self, float status);

/// Takes `count` frequencies followed by `count` power densities.
void panel_set_curve(Panel* self, CurveKind kind, const float* points, size_t count);

void panel_hover(Panel* self, const Part* part);
void panel_toggle_drawer(Panel* self);

/// Moves the meters' history on to the given time.
void panel_advance(Panel* self, double seconds);

/// Returns a meter's value over the last moment, steady enough to read as a number.
float panel_reading(const Panel* self, TacetMeter meter);

bool panel_is_on(const Panel* self, TacetControl control);

#endif
