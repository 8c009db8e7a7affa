#include "train/parallel.h"

#include "base/denormals.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    TacetJob job;
    void* context;
    size_t count;
    atomic_size_t next_job;
    atomic_size_t next_thread;
} Queue;

static void* work(void* shared) {
    Queue* queue = shared;
    const size_t thread = queue->next_thread++;
    const TacetFloatMode mode = tacet_flush_denormals();
    for (size_t job = queue->next_job++; job < queue->count; job = queue->next_job++) {
        queue->job(queue->context, job, thread);
    }
    tacet_float_mode_set(mode);
    return NULL;
}

void tacet_parallel_for(size_t threads, size_t count, TacetJob job, void* context) {
    Queue queue = {job, context, count};
    pthread_t others[TACET_MAX_THREADS];
    size_t started = 0;
    // Should a thread not start, the rest do its share.
    while (started + 1 < threads && pthread_create(&others[started], NULL, work, &queue) == 0) {
        ++started;
    }
    work(&queue);
    while (started > 0) {
        pthread_join(others[--started], NULL);
    }
}
