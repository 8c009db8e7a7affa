#include "heap.h"

#include <stdatomic.h>
#include <stddef.h>

static atomic_long successes_left = -1;
static atomic_bool has_refused;
static atomic_long live_blocks;

void heap_fail_after(long successes) {
    has_refused = false;
    successes_left = successes;
}

bool heap_stop_failing(void) {
    successes_left = -1;
    return has_refused;
}

long heap_live_blocks(void) {
    return live_blocks;
}

static bool may_allocate(void) {
    if (successes_left-- != 0) {
        return true;
    }
    has_refused = true;
    return false;
}

static void* counted(void* block) {
    live_blocks += block != NULL;
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void* __real_aligned_alloc(size_t alignment, size_t size);
void* __wrap_aligned_alloc(size_t alignment, size_t size);
void* __real_calloc(size_t count, size_t size);
void* __wrap_calloc(size_t count, size_t size);
void* __real_malloc(size_t size);
void* __wrap_malloc(size_t size);
void* __real_realloc(void* block, size_t size);
void* __wrap_realloc(void* block, size_t size);
void __real_free(void* block);
void __wrap_free(void* block);

void* __wrap_aligned_alloc(size_t alignment, size_t size) {
    return may_allocate() ? counted(__real_aligned_alloc(alignment, size)) : NULL;
}

void* __wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? counted(__real_calloc(count, size)) : NULL;
}

void* __wrap_malloc(size_t size) {
    return may_allocate() ? counted(__real_malloc(size)) : NULL;
}

void* __wrap_realloc(void* block, size_t size) {
    if (!block) {
        return __wrap_malloc(size);
    }
    return may_allocate() ? __real_realloc(block, size) : NULL;
}

void __wrap_free(void* block) {
    live_blocks -= block != NULL;
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
