#include "editor.h"

#include "paint.h"
#include "platform.h"

#include <pugl/cairo.h>

#include <math.h>
#include <stdlib.h>

enum { PRIMARY_BUTTON, SECONDARY_BUTTON };

struct Editor {
    Panel panel;
    Pointer pointer;
    PuglWorld* world;
    PuglView* view;
    cairo_surface_t* image; ///< The whole panel, so that only what changes is drawn again.
    double scale;
    bool has_keyboard;
    uintptr_t focus_before;
};

static double legal_scale(double scale) {
    return scale > 0 ? fmin(fmax(scale, 0.5), 4) : 1;
}

EditorSize editor_size(double scale) {
    return (EditorSize){(int)lround(PANEL_WIDTH * legal_scale(scale)),
                        (int)lround(PANEL_HEIGHT * legal_scale(scale))};
}

static PointerEvent pointer_event(const Editor* self, double x, double y, double seconds,
                                  PuglMods keys) {
    return (PointerEvent){x / self->scale, y / self->scale, seconds,
                          (keys & (PUGL_MOD_SHIFT | PUGL_MOD_CTRL)) != 0};
}

static void handle_button(Editor* self, const PuglButtonEvent* button) {
    const PointerEvent event =
        pointer_event(self, button->x, button->y, button->time, button->state);
    const bool pressed = button->type == PUGL_BUTTON_PRESS;
    if (button->button == PRIMARY_BUTTON && pressed) {
        pointer_press(&self->pointer, event);
    } else if (button->button == PRIMARY_BUTTON) {
        pointer_release(&self->pointer);
        pointer_move(&self->pointer, event);
    } else if (button->button == SECONDARY_BUTTON && pressed) {
        pointer_press_secondary(&self->pointer, event);
    }
}

static void post_stale(Editor* self) {
    if (self->panel.stale) {
        const cairo_rectangle_int_t area = paint_stale(self->image, self->scale, &self->panel);
        puglPostRedisplayRect(self->view, (PuglRect){(PuglCoord)area.x, (PuglCoord)area.y,
                                                     (PuglSpan)area.width, (PuglSpan)area.height});
    }
}

static void expose(const Editor* self, const PuglExposeEvent* area) {
    cairo_t* cr = puglGetContext(self->view);
    cairo_set_source_surface(cr, self->image, 0, 0);
    cairo_rectangle(cr, area->x, area->y, area->width, area->height);
    cairo_fill(cr);
}

static PuglStatus handle_event(PuglView* view, const PuglEvent* event) {
    Editor* self = puglGetHandle(view);
    const PuglMotionEvent* motion = &event->motion;
    const PuglScrollEvent* scroll = &event->scroll;
    switch (event->type) {
    case PUGL_BUTTON_PRESS:
    case PUGL_BUTTON_RELEASE:
        handle_button(self, &event->button);
        break;
    case PUGL_MOTION:
        pointer_move(&self->pointer,
                     pointer_event(self, motion->x, motion->y, motion->time, motion->state));
        break;
    case PUGL_SCROLL:
        if (scroll->dy != 0) {
            pointer_scroll(&self->pointer,
                           pointer_event(self, scroll->x, scroll->y, scroll->time, scroll->state),
                           scroll->dy > 0 ? 1 : -1);
        }
        break;
    case PUGL_POINTER_OUT:
        pointer_leave(&self->pointer);
        break;
    case PUGL_KEY_PRESS: // Enter, Esc and Backspace; the rest come as text.
        if (event->key.key < ' ') {
            pointer_type(&self->pointer, (char)event->key.key);
        }
        break;
    case PUGL_TEXT:
        if (event->text.character >= ' ') {
            pointer_type(&self->pointer, event->text.string[0]);
        }
        break;
    case PUGL_UPDATE:
        post_stale(self);
        break;
    case PUGL_EXPOSE:
        expose(self, &event->expose);
        break;
    default:
        break;
    }
    return PUGL_SUCCESS;
}

void editor_set_scale(Editor* self, double scale) {
    const EditorSize size = editor_size(scale);
    self->scale = legal_scale(scale);
    self->panel.stale = EVERY_PART;
    cairo_surface_destroy(self->image);
    self->image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.width, size.height);
    puglSetFrame(self->view, (PuglRect){0, 0, (PuglSpan)size.width, (PuglSpan)size.height});
    puglSetSizeHint(self->view, PUGL_DEFAULT_SIZE, (PuglSpan)size.width, (PuglSpan)size.height);
    platform_sync(self->view);
}

static bool open_view(Editor* self, uintptr_t parent, double scale) {
    self->world = puglNewWorld(PUGL_MODULE, 0);
    self->view = self->world ? puglNewView(self->world) : NULL;
    if (!self->view) {
        return false;
    }
    platform_init(self->world);
    puglSetClassName(self->world, "Tacet");
    puglSetWindowTitle(self->view, "Tacet panel");
    puglSetParentWindow(self->view, parent);
    puglSetHandle(self->view, self);
    puglSetEventFunc(self->view, handle_event);
    puglSetBackend(self->view, puglCairoBackend());
    editor_set_scale(self, scale);
    if (puglShow(self->view) != PUGL_SUCCESS) {
        return false;
    }
    platform_leave_keyboard(self->view, 0);
    return platform_sync(self->view);
}

Editor* editor_open(unsigned channels, uintptr_t parent, double scale, PanelHost host) {
    Editor* self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    panel_init(&self->panel, channels);
    self->pointer = (Pointer){&self->panel, host};
    if (!open_view(self, parent, scale)) {
        editor_close(self);
        return NULL;
    }
    return self;
}

/// The keys are the host's, for its shortcuts, except while a value is typed.
static void want_keyboard(Editor* self, bool wanted) {
    if (wanted && !self->has_keyboard) {
        self->focus_before = platform_take_keyboard(self->view);
    } else if (!wanted && self->has_keyboard) {
        platform_leave_keyboard(self->view, self->focus_before);
    }
    self->has_keyboard = wanted;
}

void editor_close(Editor* self) {
    if (!self) {
        return;
    }
    pointer_release(&self->pointer);
    want_keyboard(self, false);
    if (self->view) {
        puglFreeView(self->view);
    }
    if (self->world) {
        puglFreeWorld(self->world);
    }
    cairo_surface_destroy(self->image);
    panel_destroy(&self->panel);
    free(self);
}

Panel* editor_panel(Editor* self) {
    return &self->panel;
}

uintptr_t editor_native_view(Editor* self) {
    return puglGetNativeView(self->view);
}

bool editor_idle(Editor* self) {
    panel_advance(&self->panel, puglGetTime(self->world));
    puglUpdate(self->world, 0);
    want_keyboard(self, self->panel.typing != NULL);
    return platform_sync(self->view);
}
