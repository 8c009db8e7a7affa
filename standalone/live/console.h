/// The user's side of a running command: signals, keys, the display and messages.
#ifndef TACET_LIVE_CONSOLE_H
#define TACET_LIVE_CONSOLE_H

#include "live/panel.h"

#include <glib.h>

typedef enum {
    CONSOLE_QUIET,    ///< Only messages.
    CONSOLE_TERMINAL, ///< Meters too, if there is a terminal.
    CONSOLE_ALWAYS,   ///< Without a terminal, the meters are a line each second.
} ConsoleMeters;

typedef struct {
    Panel* panel;
    ConsoleMeters meters;
    int signals;
    int tick_ms; ///< The longest that console_wait waits.
    bool has_display;
    bool was_stopped;
    double updated_at;
    double logged_at;
    unsigned dropouts;
    uint64_t frames_lost;
} Console;

/// Call before starting any thread or process: it blocks the signals that end a program, which
/// console_wait then receives.
Console console_open(Panel* panel, ConsoleMeters meters);

/// Waits until `descriptor`, which may be -1, can be read, or for a moment at most, and meanwhile
/// serves the user. Returns false once they have asked to stop.
bool console_wait(Console* self, int descriptor);

/// Prints a line above the display.
G_GNUC_PRINTF(2, 3) void console_say(const Console* self, const char* format, ...);

/// Takes the display down and restores the terminal. console_wait still receives signals.
void console_hide(Console* self);

#endif
