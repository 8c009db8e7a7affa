/// Times jobs against each other on a machine that may be busy.
#ifndef TACET_BENCH_TIMING_H
#define TACET_BENCH_TIMING_H

#include <tacet/denoiser.h>

typedef struct {
    void (*run)(void* context);
    void* context;
    double seconds; ///< The least CPU time that one call took.
} Job;

/// Runs the jobs in turn, round after round, so that all of them meet the same conditions. A round
/// times `calls` calls of each.
void time_jobs(Job* jobs, size_t count, unsigned rounds, unsigned calls);

/// Whether `name` contains any of a NULL-ended list of filters, or there are none.
bool is_picked(const char* name, char** filters);

const char* cpu_name(TacetCpu cpu);

#endif
