#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { ALIGNMENT = 64, PAGE = 4096 };

/// Only a hint. One call maps a large block's pages in half the time of a fault for each.
static void* populate(void* memory, size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    const size_t lead = -(uintptr_t)memory % PAGE;
    if (bytes > 16 * PAGE) {
        madvise((char*)memory + lead, (bytes - lead) / PAGE * PAGE, MADV_POPULATE_WRITE);
    }
#else
    (void)bytes;
#endif
    return memory;
}

void* tacet_allocate(size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX - ALIGNMENT) / size) {
        return NULL;
    }
    const size_t bytes = (count * size / ALIGNMENT + 1) * ALIGNMENT;
#ifdef _WIN32
    void* memory = _aligned_malloc(bytes, ALIGNMENT);
#else
    void* memory = aligned_alloc(ALIGNMENT, bytes);
#endif
    return memory ? memset(populate(memory, bytes), 0, bytes) : NULL;
}

void tacet_free(void* memory) {
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}
