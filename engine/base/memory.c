#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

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
    return memory ? memset(memory, 0, bytes) : NULL;
}

void tacet_free(void* memory) {
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}
