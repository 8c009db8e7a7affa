/// Fails each allocation of a piece of work in turn. It must say so, and leak nothing.
#ifndef TACET_ALLOCATION_FAILURES_H
#define TACET_ALLOCATION_FAILURES_H

#include "heap.h"

#include "support/unit.h"

#include <tacet/status.h>

// A call that fails has to replace this by NULL.
static max_align_t unset;
#define UNSET ((void*)&unset)

/// Makes something, uses it if that worked, and frees it.
typedef TacetStatus Attempt(const void* argument);

/// Returns how many allocations the attempt makes.
static inline long fail_each_allocation(Attempt* attempt, const void* argument) {
    const long live_before = heap_live_blocks();
    for (long successes = 0;; ++successes) {
        heap_fail_after(successes);
        const TacetStatus status = attempt(argument);
        const bool refused = heap_stop_failing();
        assert_int_equal(status, refused ? TACET_NO_MEMORY : TACET_OK);
        assert_int_equal(heap_live_blocks(), live_before);
        if (!refused) {
            return successes;
        }
    }
}

#endif
