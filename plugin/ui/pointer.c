#include "pointer.h"

#include "values.h"

#include <tacet/preset.h>

#include <math.h>
#include <string.h>

static const double drag_pixels = 240; // For a knob's whole travel.
static const double fine_share = 0.1;
static const double double_click_seconds = 0.4;
static const double click_pixels = 3;

static float value_of(const Pointer* self, Parameter control) {
    return self->panel->controls.values[control];
}

static void change(Pointer* self, Parameter control, float value) {
    if (value != value_of(self, control)) {
        panel_set_control(self->panel, control, value);
        self->host.write(self->host.handle, control, value);
    }
}

static void tap(Pointer* self, Parameter control, float value) {
    self->host.touch(self->host.handle, control, true);
    change(self, control, value);
    self->host.touch(self->host.handle, control, false);
}

static void press_knob(Pointer* self, const Part* knob, PointerEvent event) {
    const Parameter control = knob->id;
    if (knob == self->clicked && event.seconds - self->click.seconds < double_click_seconds) {
        self->clicked = NULL;
        tap(self, control, parameter_info(control)->initial);
        return;
    }
    self->clicked = self->dragged = knob;
    self->click = self->last = event;
    self->travel = value_travel(control, value_of(self, control));
    self->host.touch(self->host.handle, control, true);
}

static void choose(Pointer* self, Parameter control, float value) {
    tap(self, control, value);
    if (control == TACET_MODEL && panel_plays_own_model(self->panel)) {
        tap(self, PARAMETER_OWN_MODEL, 0);
    }
}

static void press_choice(Pointer* self, const Part* part, double x) {
    const Box box = part_box(part, self->panel->layout);
    const double choices = (double)parameter_info(part->id)->maximum + 1;
    choose(self, part->id, (float)floor((x - box.x) / box.width * choices));
}

static void press_own_model(Pointer* self) {
    Panel* panel = self->panel;
    if (*panel->model_path && !panel_plays_own_model(panel)) {
        tap(self, PARAMETER_OWN_MODEL, 1);
    } else {
        menu_open_files(&panel->menu, panel->model_path);
        panel->stale = EVERY_PART;
    }
}

static void apply_preset(Pointer* self, size_t index) {
    TacetPreset preset;
    if (!tacet_preset_builtin(tacet_preset_name(index), &preset)) {
        return;
    }
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const float value = preset.controls.values[control];
        if (panel_preset_sets(self->panel, control) && value != value_of(self, control)) {
            tap(self, control, value);
        }
    }
}

static void press_menu(Pointer* self, PointerEvent event) {
    const MenuChoice choice = menu_press(&self->panel->menu, event.x, event.y);
    self->panel->stale = EVERY_PART;
    if (choice.kind == ROW_PRESET) {
        apply_preset(self, choice.index);
    } else if (choice.kind == ROW_FILE || choice.kind == ROW_REMOVE) {
        self->host.load_model(self->host.handle, choice.path);
        tap(self, PARAMETER_OWN_MODEL, 1);
    }
}

static void set_typing(Panel* panel, const Part* knob) {
    if (knob != panel->typing) {
        panel->typing = knob;
        panel->typed[0] = '\0';
        panel->stale = EVERY_PART;
    }
}

/// A value that is not legal changes nothing, and the help line says what would be.
static void enter_typed(Pointer* self) {
    Panel* panel = self->panel;
    TacetTextError error;
    float value = 0;
    if (panel->typing && *panel->typed) {
        if (value_parse(panel->typing->id, panel->typed, &value, &error)) {
            tap(self, panel->typing->id, value);
        } else {
            panel_set_alert(panel, error.message);
        }
    }
    set_typing(panel, NULL);
}

static void begin_click(Pointer* self) {
    pointer_release(self);
    panel_set_alert(self->panel, "");
    enter_typed(self);
}

static const Part* hover(Pointer* self, PointerEvent event) {
    Menu* menu = &self->panel->menu;
    const Part* part = menu->is_open ? NULL : part_at(self->panel->layout, event.x, event.y);
    if (menu_hover(menu, event.x, event.y)) {
        self->panel->stale = EVERY_PART;
    }
    panel_hover(self->panel, part);
    return part;
}

void pointer_press(Pointer* self, PointerEvent event) {
    begin_click(self);
    if (self->panel->menu.is_open) {
        press_menu(self, event);
        return;
    }
    const Part* part = hover(self, event);
    if (!part) {
        return;
    }
    if (part->kind == PART_KNOB) {
        press_knob(self, part, event);
    } else if (part->kind == PART_CHOICE) {
        press_choice(self, part, event.x);
    } else if (part->kind == PART_OWN_MODEL) {
        press_own_model(self);
    } else if (part->kind == PART_PRESETS) {
        menu_open_presets(&self->panel->menu);
        self->panel->stale = EVERY_PART;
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
        self->host.touch(self->host.handle, self->dragged->id, false);
        self->dragged = NULL;
    }
}

void pointer_scroll(Pointer* self, PointerEvent event, int direction) {
    if (self->panel->menu.is_open) {
        menu_scroll(&self->panel->menu, direction);
        self->panel->stale = EVERY_PART;
    }
    const Part* part = self->dragged ? NULL : hover(self, event);
    if (part && (part->kind == PART_KNOB || part->kind == PART_CHOICE)) {
        const float value = value_of(self, part->id);
        choose(self, part->id, value_nudged(part->id, value, direction, event.fine));
    }
}

void pointer_leave(Pointer* self) {
    if (!self->dragged) {
        panel_hover(self->panel, NULL);
    }
}

void pointer_press_secondary(Pointer* self, PointerEvent event) {
    begin_click(self);
    const Part* part = hover(self, event);
    if (part && part->kind == PART_KNOB) {
        set_typing(self->panel, part);
    }
}

void pointer_type(Pointer* self, char character) {
    Panel* panel = self->panel;
    const size_t length = strlen(panel->typed);
    if (!panel->typing) {
        return;
    }
    if (character == '\r') {
        enter_typed(self);
    } else if (character == '\033') {
        set_typing(panel, NULL);
    } else if (character == '\b') {
        panel->typed[length > 0 ? length - 1 : 0] = '\0';
    } else if (character >= ' ' && character <= '~' && length + 1 < sizeof panel->typed) {
        panel->typed[length] = character;
        panel->typed[length + 1] = '\0';
    }
    panel->stale = EVERY_PART;
}
