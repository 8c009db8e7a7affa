/// Shares numbered jobs among threads.
#ifndef TACET_TRAIN_PARALLEL_H
#define TACET_TRAIN_PARALLEL_H

#include <stddef.h>

enum { TACET_MAX_THREADS = 8 };

/// `thread` is below the number of threads, and no two running jobs share one.
typedef void (*TacetJob)(void* context, size_t job, size_t thread);

/// Runs jobs 0 to `count` - 1, with denormals flushed, and returns when all are done.
void tacet_parallel_for(size_t threads, size_t count, TacetJob job, void* context);

#endif
