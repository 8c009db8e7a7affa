/// What the window shows, and which parts of it are out of date. It knows no display or format.
#ifndef TACET_UI_PANEL_H
#define TACET_UI_PANEL_H

#include "core/parameters.h"
#include "core/status.h"
#include "menu.h"

#include <stddef.h>
#include <stdint.h>

enum { HISTORY_HZ = 20, HISTORY_POINTS = 10 * HISTORY_HZ };

#define CURVE_FLOOR_DB (-100.0F)
#define CURVE_CEILING_DB (-10.0F)
#define LEVEL_FLOOR_DB (-72.0F)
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
    Parameters controls;
    float meters[TACET_METER_COUNT];
    ProfileStatus profile;
    Curve curves[CURVE_COUNT];
    float history[TACET_METER_COUNT][HISTORY_POINTS]; ///< Newest last; NaN before the first.
    double history_time;
    float peaks_db[SIDE_COUNT];        ///< The highest since the history last moved on.
    float levels_db[SIDE_COUNT];       ///< As shown, falling slowly.
    char model_path[MODEL_PATH_BYTES]; ///< Empty if the user has loaded none.
    char preset[64];                   ///< The label of the one that the controls match, or empty.
    char alert[MESSAGE_BYTES];         ///< Stands in the help line until the next click.
    Menu menu;
    const Part* typing; ///< The knob whose value is being typed, or NULL.
    char typed[12];
    const Part* hovered;
    uint32_t stale; ///< A bit for each part; EVERY_PART takes in the space between them.
} Panel;

void panel_init(Panel* self, unsigned channels);
void panel_destroy(Panel* self);

/// These take any float.
void panel_set_control(Panel* self, Parameter control, float value);
void panel_set_meter(Panel* self, TacetMeter meter, float value);
void panel_set_profile(Panel* self, float status);
void panel_set_peaks(Panel* self, const float peaks[SIDE_COUNT]);
void panel_set_rate(Panel* self, double rate_hz);

/// Takes `count` frequencies and as many power densities.
void panel_set_curve(Panel* self, CurveKind kind, const float* hz, const float* db, size_t count);

void panel_set_model(Panel* self, const char* path, const char* message);
void panel_set_alert(Panel* self, const char* message);

void panel_hover(Panel* self, const Part* part);
void panel_toggle_drawer(Panel* self);

/// Moves the meters' history on to the given time.
void panel_advance(Panel* self, double seconds);

/// Returns a meter's value over the last moment, steady enough to read as a number.
float panel_reading(const Panel* self, TacetMeter meter);

bool panel_is_on(const Panel* self, Parameter control);
bool panel_plays_own_model(const Panel* self);

/// Tells whether a preset sets this control in this plugin.
bool panel_preset_sets(const Panel* self, TacetControl control);

#endif
