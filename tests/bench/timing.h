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

double wall_seconds(void);

/// A mono recording, and the denoiser that it is played through.
typedef struct {
    TacetSetup setup;
    TacetControls controls;
    const float* samples;
    size_t frames;
    size_t block; ///< At most 256.
} Playback;

/// Plays it through a new denoiser, and lowers each block's entry in `seconds` to its time, unless
/// that is still 0. Each run does the same work, so a block's least time is its undisturbed time.
void time_blocks(const Playback* playback, double* seconds);

/// Whether `name` contains any of a NULL-ended list of filters, or there are none.
bool is_picked(const char* name, char** filters);

const char* cpu_name(TacetCpu cpu);

#endif
