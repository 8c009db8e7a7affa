/// Counts the library's allocations, and makes a chosen one fail.
#ifndef TACET_ALLOCATION_HEAP_H
#define TACET_ALLOCATION_HEAP_H

#include <stdbool.h>

/// Lets this many allocations succeed, and refuses the next one alone.
void heap_fail_after(long successes);

/// Refuses no more, and returns whether one was refused.
bool heap_stop_failing(void);

/// Returns how many blocks have been allocated and not freed.
long heap_live_blocks(void);

#endif
