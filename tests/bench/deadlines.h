/// Times what must never take long: the worst block, and starting a denoiser.
#ifndef TACET_BENCH_DEADLINES_H
#define TACET_BENCH_DEADLINES_H

#include <stddef.h>

/// `noisy` is mono at 48 kHz. The NULL-ended `filters` pick the rows whose names contain them.
void print_deadlines(const float* noisy, size_t frames, char** filters);

#endif
