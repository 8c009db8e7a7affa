#include "layout.h"

#include "core/parameters.h"

enum { DRAWER_HEIGHT = 84 };

const Part parts[PART_COUNT] = {
    {PART_PRESETS, 0, {172, 11, 116, 30}, STAYS},
    {PART_CHOICE, TACET_MODEL, {360, 11, 260, 30}, STAYS},
    {PART_OWN_MODEL, PARAMETER_OWN_MODEL, {626, 11, 132, 30}, STAYS},
    {PART_LATENCY, TACET_METER_LATENCY, {764, 11, 120, 30}, STAYS},
    {PART_POWER, TACET_ENABLED, {896, 10, 32, 32}, STAYS},

    {PART_KNOB, TACET_REDUCTION, {18, 72, 222, 218}, STAYS},
    {PART_ATTENUATION, TACET_METER_ATTENUATION, {30, 294, 198, 34}, STAYS},
    {PART_KNOB, TACET_GATE, {17, 346, 72, 102}, STAYS},
    {PART_KNOB, TACET_DEREVERB, {93, 346, 72, 102}, STAYS},
    {PART_KNOB, TACET_ECONOMY, {169, 346, 72, 102}, STAYS},
    {PART_SWITCH, TACET_KEEP_MUSIC, {28, 458, 120, 30}, STAYS},
    {PART_SWITCH, TACET_LINK, {156, 458, 78, 30}, IN_STEREO},
    {PART_BUTTON, TACET_LISTEN, {30, 500, 198, 32}, STAYS},

    {PART_SPECTRUM, 0, {256, 62, 612, 276}, SHRINKS},
    {PART_LEVELS, 0, {876, 62, 52, 482}, STAYS},
    {PART_BUTTON, TACET_LEARN, {264, 354, 104, 32}, RISES},
    {PART_PROFILE, 0, {380, 350, 348, 40}, RISES},
    {PART_SWITCH, TACET_USE_PROFILE, {736, 355, 124, 30}, RISES},
    {PART_TRACE, TACET_METER_SNR, {256, 402, 138, 100}, RISES},
    {PART_TRACE, TACET_METER_VOICE, {402, 402, 138, 100}, RISES},
    {PART_TRACE, TACET_METER_MUSIC, {548, 402, 138, 100}, RISES},
    {PART_TRACE, TACET_METER_CONNECTIONS, {694, 402, 174, 100}, RISES},

    {PART_GUARD_BAR, 0, {256, 510, 612, 34}, RISES},
    {PART_CHOICE, TACET_GUARD, {270, 496, 186, 30}, IN_DRAWER},
    {PART_CHOICE, TACET_FAULT_KIND, {474, 496, 116, 30}, IN_DRAWER},
    {PART_KNOB, TACET_FAULT_RATE, {606, 466, 136, 72}, IN_DRAWER},
    {PART_COUNTER, TACET_METER_REPAIRED, {756, 467, 100, 34}, IN_DRAWER},
    {PART_COUNTER, TACET_METER_UNREPAIRED, {756, 504, 100, 34}, IN_DRAWER},

    {PART_HELP, 0, {12, 548, 916, 24}, STAYS},
};

static const Part cards[CARD_COUNT] = {
    {.box = {12, 62, 234, 482}, .placement = STAYS},
    {.box = {256, 346, 612, 48}, .placement = RISES},
    {.box = {256, 510, 612, 34}, .placement = IN_DRAWER},
};

bool part_is_control(const Part* part) {
    return part->kind <= PART_POWER;
}

bool part_is_meter(const Part* part) {
    return part->kind >= PART_LATENCY && part->kind <= PART_COUNTER;
}

bool part_is_shown(const Part* part, Layout layout) {
    return (part->placement != IN_DRAWER || layout.drawer_open) &&
           (part->placement != IN_STEREO || layout.stereo);
}

Box part_box(const Part* part, Layout layout) {
    Box box = part->box;
    if (layout.drawer_open && part->placement == SHRINKS) {
        box.height -= DRAWER_HEIGHT;
    } else if (layout.drawer_open && part->placement == RISES) {
        box.y -= DRAWER_HEIGHT;
    }
    return box;
}

const Part* part_at(Layout layout, double x, double y) {
    for (const Part* part = parts; part < parts + PART_COUNT; ++part) {
        if (part_is_shown(part, layout) && box_holds(part_box(part, layout), x, y)) {
            return part;
        }
    }
    return NULL;
}

Box card_box(unsigned card, Layout layout) {
    Box box = part_box(&cards[card], layout);
    if (layout.drawer_open && cards[card].placement == IN_DRAWER) {
        box.y -= DRAWER_HEIGHT;
        box.height += DRAWER_HEIGHT;
    }
    return box;
}

Box box_inset(Box box, double by) {
    return (Box){box.x + by, box.y + by, box.width - 2 * by, box.height - 2 * by};
}

bool box_holds(Box box, double x, double y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}
