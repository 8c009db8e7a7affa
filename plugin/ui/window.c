#include "window.h"

#include "paint.h"

#include <X11/Xutil.h>
#include <cairo-xlib.h>
#include <math.h>

bool window_open(ChildWindow* self, Window parent, double scale) {
    *self = (ChildWindow){.display = XOpenDisplay(NULL)};
    if (!self->display) {
        return false;
    }
    XSetWindowAttributes wanted = {
        .event_mask = ExposureMask | StructureNotifyMask | ButtonPressMask | ButtonReleaseMask |
                      PointerMotionMask | LeaveWindowMask,
    };
    self->id = XCreateWindow(self->display, parent, 0, 0, PANEL_WIDTH, PANEL_HEIGHT, 0,
                             CopyFromParent, InputOutput, CopyFromParent, CWEventMask, &wanted);
    XStoreName(self->display, self->id, "Tacet panel");
    XWindowAttributes given;
    XGetWindowAttributes(self->display, self->id, &given);
    self->visual = given.visual;
    window_set_scale(self, scale);
    XMapWindow(self->display, self->id);
    XSync(self->display, False); // The host looks at the window through another connection.
    return true;
}

void window_close(ChildWindow* self) {
    cairo_surface_destroy(self->image);
    // This destroys the window too, and is no error if the host has done so already.
    XCloseDisplay(self->display);
}

void window_set_scale(ChildWindow* self, double scale) {
    self->scale = scale;
    self->width = (int)lround(PANEL_WIDTH * scale);
    self->height = (int)lround(PANEL_HEIGHT * scale);
    cairo_surface_destroy(self->image);
    self->image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, self->width, self->height);
    if (self->id == None) {
        return;
    }
    XSizeHints hints = {.flags = PBaseSize | PMinSize | PMaxSize};
    hints.base_width = hints.min_width = hints.max_width = self->width;
    hints.base_height = hints.min_height = hints.max_height = self->height;
    XSetWMNormalHints(self->display, self->id, &hints);
    XResizeWindow(self->display, self->id, (unsigned)self->width, (unsigned)self->height);
    XFlush(self->display);
}

static PointerEvent pointer_event(const ChildWindow* self, int x, int y, Time time, unsigned keys) {
    return (PointerEvent){x / self->scale, y / self->scale, (double)time / 1000,
                          (keys & (ShiftMask | ControlMask)) != 0};
}

static void handle_button(const ChildWindow* self, Pointer* pointer, const XButtonEvent* button) {
    const PointerEvent event =
        pointer_event(self, button->x, button->y, button->time, button->state);
    if (button->button == Button1 && button->type == ButtonPress) {
        pointer_press(pointer, event);
    } else if (button->button == Button1) {
        pointer_release(pointer);
        pointer_move(pointer, event);
    } else if (button->type == ButtonPress &&
               (button->button == Button4 || button->button == Button5)) {
        pointer_scroll(pointer, event, button->button == Button4 ? 1 : -1);
    }
}

void window_read_events(ChildWindow* self, Pointer* pointer) {
    while (XPending(self->display) > 0) {
        XEvent event;
        XNextEvent(self->display, &event);
        const XMotionEvent* motion = &event.xmotion;
        switch (event.type) {
        case ButtonPress:
        case ButtonRelease:
            handle_button(self, pointer, &event.xbutton);
            break;
        case MotionNotify:
            pointer_move(pointer,
                         pointer_event(self, motion->x, motion->y, motion->time, motion->state));
            break;
        case LeaveNotify:
            pointer_leave(pointer);
            break;
        case Expose:
            self->exposed = true;
            break;
        case DestroyNotify:
            self->id = None;
            break;
        default:
            break;
        }
    }
}

void window_show(ChildWindow* self, Panel* panel) {
    if (self->id == None || (!panel->stale && !self->exposed)) {
        return;
    }
    cairo_rectangle_int_t area = paint_stale(self->image, self->scale, panel);
    if (self->exposed) {
        area = (cairo_rectangle_int_t){0, 0, self->width, self->height};
        self->exposed = false;
    }
    // A surface that outlived the window would raise an X error when freed, so none is kept.
    cairo_surface_t* screen =
        cairo_xlib_surface_create(self->display, self->id, self->visual, self->width, self->height);
    cairo_t* cr = cairo_create(screen);
    cairo_set_source_surface(cr, self->image, 0, 0);
    cairo_rectangle(cr, area.x, area.y, area.width, area.height);
    cairo_fill(cr);
    cairo_destroy(cr);
    cairo_surface_destroy(screen);
    XSync(self->display, False); // Done before the host can destroy the window.
}
