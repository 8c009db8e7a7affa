#include "timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double cpu_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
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

void time_blocks(const Playback* playback, double* seconds) {
    TacetDenoiser* denoiser = NULL;
    if (tacet_denoiser_new(&playback->setup, &denoiser) != TACET_OK) {
        abort();
    }
    tacet_denoiser_set_all(denoiser, &playback->controls);
    for (size_t block = 0; block < playback->frames / playback->block; ++block) {
        float out[256];
        const float* in = playback->samples + block * playback->block;
        const double began = wall_seconds();
        tacet_denoiser_process(denoiser, &in, (float*[]){out}, playback->block);
        const double took = wall_seconds() - began;
        seconds[block] = seconds[block] > 0 ? fmin(seconds[block], took) : took;
    }
    tacet_denoiser_free(denoiser);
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
