/// Shares numbered jobs among threads.
#ifndef TACET_TRAIN_CREW_H
#define TACET_TRAIN_CREW_H

#include <stddef.h>

enum { TACET_MAX_CREW = 8 };

/// `member` is below the number of threads, and no two running jobs share one.
typedef void (*TacetJob)(void* context, size_t job, size_t member);

/// Runs jobs 0 to `count` - 1, with denormals flushed, and returns when all are done.
void tacet_crew_run(size_t threads, size_t count, TacetJob job, void* context);

#endif
