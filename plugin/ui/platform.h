/// The little that a guest in a host's window needs and pugl does not offer. A port to another
/// window system gives these four calls.
#ifndef TACET_UI_PLATFORM_H
#define TACET_UI_PLATFORM_H

#include <pugl/pugl.h>

/// Makes it harmless for the host to destroy the window at any time.
void platform_init(PuglWorld* world);

/// Waits until the host can see all that was done, and returns whether the window exists.
bool platform_sync(PuglView* view);

/// Returns the window that had the focus.
uintptr_t platform_take_keyboard(PuglView* view);

/// Lets keys through to the host, even under the pointer, and gives the focus back if we hold it.
void platform_leave_keyboard(PuglView* view, uintptr_t focus_before);

#endif
