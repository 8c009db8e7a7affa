#ifndef TACET_LIVE_CLOCK_H
#define TACET_LIVE_CLOCK_H

#include <time.h>

/// Seconds on a clock that never steps and that all processes share. Safe in the audio callback.
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
