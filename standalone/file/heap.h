/// Readies the heap for a run that may last only milliseconds.
#ifndef TACET_FILE_HEAP_H
#define TACET_FILE_HEAP_H

/// Asks that the next 8 MiB allocated, on any thread, come from huge pages. Faulting them in as
/// small pages adds well over a millisecond to a three-second file.
void heap_use_huge_page(void);

#endif
