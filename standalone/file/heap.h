/// Readies the heap for a run that may last only milliseconds.
#ifndef TACET_FILE_HEAP_H
#define TACET_FILE_HEAP_H

/// Asks that the next 2 MiB allocated, on any thread, come from one huge page. Faulting them in as
/// small pages takes over a millisecond, a sixth of the time spent on a three-second file.
void heap_use_huge_page(void);

#endif
