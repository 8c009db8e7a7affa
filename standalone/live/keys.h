/// What each key does.
#ifndef TACET_LIVE_KEYS_H
#define TACET_LIVE_KEYS_H

#include "live/panel.h"

/// Acts on bytes from the terminal. Returns false if one of them asks to quit.
bool keys_press(Panel* panel, const char* bytes, size_t count);

#endif
