/// Holds back Ctrl-C, a hang-up and a polite kill until unfinished files have been removed.
///
/// A held signal can be seen from the moment it is sent. So when Ctrl-C also ends the program that
/// feeds a pipe, the early end of input is never taken for the true one.
#ifndef TACET_FILE_INTERRUPT_H
#define TACET_FILE_INTERRUPT_H

#include <stdbool.h>

/// Call before starting threads. Returns a descriptor that is readable once a signal is held,
/// or -1.
int interrupt_hold(void);

bool interrupt_is_held(void);

/// Closes the descriptor. If a signal is held, the process dies of it.
void interrupt_release(int descriptor);

#endif
