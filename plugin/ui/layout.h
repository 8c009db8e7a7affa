/// Where everything in the window is, in pixels at scale 1.
#ifndef TACET_UI_LAYOUT_H
#define TACET_UI_LAYOUT_H

#include <stdbool.h>

enum { PANEL_WIDTH = 940, PANEL_HEIGHT = 576, HEADER_HEIGHT = 52 };

typedef struct {
    double x, y, width, height;
} Box;

typedef enum {
    PART_KNOB,
    PART_CHOICE,
    PART_BUTTON,
    PART_SWITCH,
    PART_OWN_MODEL,
    PART_POWER,
    PART_LATENCY,
    PART_ATTENUATION,
    PART_TRACE,
    PART_COUNTER,
    PART_SPECTRUM,
    PART_LEVELS,
    PART_PRESETS,
    PART_PROFILE,
    PART_GUARD_BAR,
    PART_HELP,
    PART_KIND_COUNT,
} PartKind;

/// The guard's drawer opens upwards, so the window never changes its size.
typedef enum { STAYS, SHRINKS, RISES, IN_DRAWER, IN_STEREO } Placement;

typedef struct {
    PartKind kind;
    unsigned id; ///< The Parameter that it sets, or the TacetMeter that it shows.
    Box box;     ///< With the drawer shut. No two boxes touch, so each can be repainted alone.
    Placement placement;
} Part;

typedef struct {
    bool stereo;
    bool drawer_open;
} Layout;

enum { PART_COUNT = 29, CARD_COUNT = 3 };

extern const Part parts[PART_COUNT];

bool part_is_control(const Part* part);
bool part_is_meter(const Part* part);
bool part_is_shown(const Part* part, Layout layout);
Box part_box(const Part* part, Layout layout);

/// Returns the part under a point, or NULL.
const Part* part_at(Layout layout, double x, double y);

/// Returns one of the plates on which parts are grouped.
Box card_box(unsigned card, Layout layout);

Box box_inset(Box box, double by);
bool box_holds(Box box, double x, double y);

#endif
