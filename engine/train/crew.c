#include "train/crew.h"

#include "base/denormals.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    TacetJob job;
    void* context;
    size_t count;
    atomic_size_t next_job;
    atomic_size_t next_member;
} Crew;

static void* work(void* shared) {
    Crew* crew = shared;
    const size_t member = crew->next_member++;
    const TacetFloatMode mode = tacet_flush_denormals();
    for (size_t job = crew->next_job++; job < crew->count; job = crew->next_job++) {
        crew->job(crew->context, job, member);
    }
    tacet_float_mode_set(mode);
    return NULL;
}

void tacet_crew_run(size_t threads, size_t count, TacetJob job, void* context) {
    Crew crew = {job, context, count};
    pthread_t others[TACET_MAX_CREW];
    size_t started = 0;
    // Should a thread not start, the rest do its share.
    while (started + 1 < threads && pthread_create(&others[started], NULL, work, &crew) == 0) {
        ++started;
    }
    work(&crew);
    while (started > 0) {
        pthread_join(others[--started], NULL);
    }
}
