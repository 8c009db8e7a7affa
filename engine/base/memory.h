#ifndef TACET_BASE_MEMORY_H
#define TACET_BASE_MEMORY_H

#include <stddef.h>

/// Aligns a field for the widest vector.
#define TACET_ALIGNED _Alignas(64)

/// Returns zeroed, vector-aligned memory for tacet_free, or NULL. Every page has been touched, so
/// the audio thread takes no page faults on it.
void* tacet_allocate(size_t count, size_t size);

void tacet_free(void* memory);

#endif
