#include "timing.h"

#include <math.h>
#include <string.h>
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void time_jobs(Job* jobs, size_t count, unsigned rounds, unsigned calls) {
    for (unsigned round = 0; round < rounds; ++round) {
        for (Job* job = jobs; job < jobs + count; ++job) {
            const double began = cpu_seconds();
            for (unsigned call = 0; call < calls; ++call) {
                job->run(job->context);
            }
            const double seconds = (cpu_seconds() - began) / calls;
            job->seconds = round == 0 ? seconds : fmin(job->seconds, seconds);
        }
    }
}

bool is_picked(const char* name, char** filters) {
    bool picked = !*filters;
    for (; *filters; ++filters) {
        picked |= strstr(name, *filters) != NULL;
    }
    return picked;
}

const char* cpu_name(TacetCpu cpu) {
    return (const char*[]){"best", "baseline", "avx2", "avx512"}[cpu];
}
