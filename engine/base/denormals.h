/// Flushes denormal numbers to zero for a stretch of work, then restores the caller's mode.
#ifndef TACET_BASE_DENORMALS_H
#define TACET_BASE_DENORMALS_H

#include <stdint.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

typedef uint64_t TacetFloatMode;

static inline void tacet_float_mode_set(TacetFloatMode mode) {
#if defined(__SSE2__)
    _mm_setcsr((unsigned)mode);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
#else
    (void)mode;
#endif
}

/// Returns the mode to hand back to tacet_float_mode_set.
static inline TacetFloatMode tacet_flush_denormals(void) {
    TacetFloatMode mode = 0;
#if defined(__SSE2__)
    const TacetFloatMode flush_results_and_operands = 0x8040;
    mode = _mm_getcsr();
    tacet_float_mode_set(mode | flush_results_and_operands);
#elif defined(__aarch64__)
    const TacetFloatMode flush = 1U << 24U;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    tacet_float_mode_set(mode | flush);
#endif
    return mode;
}

#endif
