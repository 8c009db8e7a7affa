/// Takes keys from the terminal as they are pressed, and gives it back as it was.
#ifndef TACET_LIVE_TERMINAL_H
#define TACET_LIVE_TERMINAL_H

#include <stdbool.h>

/// Takes over, unless stdin and stderr are not a terminal that can draw, or this process is in the
/// background. Until terminal_release, an exit or a crash also restores the terminal.
bool terminal_take(void);

/// Erases from the cursor down and restores the terminal, if it was taken.
void terminal_release(void);

#endif
