#include "pointer.h"

#include "values.h"

#include <math.h>

static const double drag_pixels = 240; // For a knob's whole travel.
static const double fine_share = 0.1;
static const double double_click_seconds = 0.4;
static const double click_pixels = 3;

static float value_of(const Pointer* self, TacetControl control) {
    return self->panel->controls.values[control];
}

static void change(Pointer* self, TacetControl control, float value) {
    if (value != value_of(self, control)) {
        panel_set_control(self->panel, control, value);
        self->write(self->host, control, value);
    }
}

static void tap(Pointer* self, TacetControl control, float value) {
    self->touch(self->host, control, true);
    change(self, control, value);
    self->touch(self->host, control, false);
}

static void press_knob(Pointer* self, const Part* knob, PointerEvent event) {
    const TacetControl control = knob->id;
    if (knob == self->clicked && event.seconds - self->click.seconds < double_click_seconds) {
        self->clicked = NULL;
        tap(self, control, tacet_control_info(control)->initial);
        return;
    }
    self->clicked = self->dragged = knob;
    self->click = self->last = event;
    self->travel = value_travel(control, value_of(self, control));
    self->touch(self->host, control, true);
}

static void press_choice(Pointer* self, const Part* part, double x) {
    const Box box = part_box(part, self->panel->layout);
    const double choices = (double)tacet_control_info(part->id)->maximum + 1;
    tap(self, part->id, (float)floor((x - box.x) / box.width * choices));
}

static const Part* hover(Pointer* self, PointerEvent event) {
    const Part* part = part_at(self->panel->layout, event.x, event.y);
    panel_hover(self->panel, part);
    return part;
}

void pointer_press(Pointer* self, PointerEvent event) {
    pointer_release(self);
    const Part* part = hover(self, event);
    if (!part) {
        return;
    }
    if (part->kind == PART_KNOB) {
        press_knob(self, part, event);
    } else if (part->kind == PART_CHOICE) {
        press_choice(self, part, event.x);
    } else if (part_is_control(part)) {
        tap(self, part->id, panel_is_on(self->panel, part->id) ? 0 : 1);
    } else if (part->kind == PART_GUARD_BAR) {
        panel_toggle_drawer(self->panel);
        hover(self, event);
    }
}

void pointer_move(Pointer* self, PointerEvent event) {
    if (!self->dragged) {
        hover(self, event);
        return;
    }
    if (self->clicked && hypot(event.x - self->click.x, event.y - self->click.y) < click_pixels) {
        return; // A click with an unsteady hand changes nothing.
    }
    self->clicked = NULL;
    const double pixels = (event.x - self->last.x) - (event.y - self->last.y);
    const double travel = self->travel + pixels / drag_pixels * (event.fine ? fine_share : 1);
    self->travel = fmin(fmax(travel, 0), 1);
    self->last = event;
    change(self, self->dragged->id, value_at_travel(self->dragged->id, self->travel, event.fine));
}

void pointer_release(Pointer* self) {
    if (self->dragged) {
        self->touch(self->host, self->dragged->id, false);
        self->dragged = NULL;
    }
}

void pointer_scroll(Pointer* self, PointerEvent event, int direction) {
    const Part* part = self->dragged ? NULL : hover(self, event);
    if (part && (part->kind == PART_KNOB || part->kind == PART_CHOICE)) {
        const float value = value_of(self, part->id);
        tap(self, part->id, value_nudged(part->id, value, direction, event.fine));
    }
}

void pointer_leave(Pointer* self) {
    if (!self->dragged) {
        panel_hover(self->panel, NULL);
    }
}
