#include "heap.h"

#include "cli/options.h"

#include <glib.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, ADVISED_BYTES = 4 * HUGE_PAGE_BYTES, KEPT_BYTES = 32 << 20 };

void heap_use_huge_page(void) {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    char* block = g_malloc(HUGE_PAGE_BYTES + ADVISED_BYTES);
    const size_t gap = HUGE_PAGE_BYTES - (uintptr_t)block % HUGE_PAGE_BYTES;
    madvise(block + gap, ADVISED_BYTES, MADV_HUGEPAGE);
    // Shrinking the block frees the pages, and keeps the space below them from being used first.
    keep_until_exit(g_realloc(block, gap));
}
