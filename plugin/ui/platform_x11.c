#include "platform.h"

#include <X11/Xlibint.h>

static Display* display_of(PuglView* view) {
    return puglGetNativeWorld(puglGetWorld(view));
}

static Bool drop_error(Display* display, XErrorEvent* error, xError* wire) {
    (void)display;
    (void)error;
    (void)wire;
    return False;
}

// Xlib ends the process on an error. This stops that on our own connection alone, where an error
// handler would be the whole host's.
void platform_init(PuglWorld* world) {
    for (int code = BadRequest; code <= LastExtensionError; ++code) {
        XESetWireToError(puglGetNativeWorld(world), code, drop_error);
    }
}

bool platform_sync(PuglView* view) {
    XWindowAttributes attributes;
    const Window window = puglGetNativeView(view);
    return window && XGetWindowAttributes(display_of(view), window, &attributes);
}

static void select_keys(PuglView* view, bool selected) {
    const long keys = KeyPressMask | KeyReleaseMask;
    XWindowAttributes attributes;
    if (XGetWindowAttributes(display_of(view), puglGetNativeView(view), &attributes)) {
        const long others = attributes.your_event_mask & ~keys;
        XSelectInput(display_of(view), puglGetNativeView(view), others | (selected ? keys : 0));
    }
}

uintptr_t platform_take_keyboard(PuglView* view) {
    Window before = None;
    int revert = 0;
    XGetInputFocus(display_of(view), &before, &revert);
    select_keys(view, true);
    XSetInputFocus(display_of(view), puglGetNativeView(view), RevertToParent, CurrentTime);
    return before;
}

void platform_leave_keyboard(PuglView* view, uintptr_t focus_before) {
    select_keys(view, false);
    if (focus_before && puglHasFocus(view)) {
        XSetInputFocus(display_of(view), focus_before, RevertToParent, CurrentTime);
    }
}
