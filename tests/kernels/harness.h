/// Checks each vector kernel, on each instruction set, against a plain scalar twin, and times it.
#ifndef TACET_TESTS_KERNELS_HARNESS_H
#define TACET_TESTS_KERNELS_HARNESS_H

#include "base/cpu.h"
#include "base/random.h"

/// One kernel table's run on one instruction set. Every set draws the same numbers.
typedef struct {
    TacetCpu cpu;
    TacetRandom random;
    bool is_timed;
} Check;

/// Two values agree within `absolute` plus `relative` times the twin's. NaN agrees with nothing.
typedef struct {
    float absolute;
    float relative;
} Tolerance;

/// Reports the first of `count` floats that disagrees, and fails the run.
void expect_close(const Check* check, const char* what, const void* kernel, const void* twin,
                  size_t count, Tolerance tolerance);

void expect(const Check* check, const char* what, bool holds);

static inline size_t floats_in(size_t bytes) {
    return bytes / sizeof(float);
}

/// Compares two variables of one type that is made of floats.
#define EXPECT_CLOSE(check, kernel, twin, ...)                                                     \
    expect_close(check, #kernel, &(kernel), &(twin), floats_in(sizeof(twin)),                      \
                 (Tolerance){__VA_ARGS__})

/// Fills `bytes` of floats with uniform numbers.
void draw(Check* check, void* floats, size_t bytes, float low, float high);

typedef struct {
    const Check* check;
    const char* name;
    unsigned rounds;
    double began;
    double least;
} Stopwatch;

enum { TIMED_CALLS = 100 };

/// Ends a round of calls, if one was under way. Returns whether another is wanted.
bool stopwatch_lap(Stopwatch* self);

/// Under --time, repeats the statement that follows and prints its least time. Else skips it.
#define TIMED(check, name)                                                                         \
    for (Stopwatch watch = {check, name}; stopwatch_lap(&watch);)                                  \
        for (unsigned call = 0; call < TIMED_CALLS; ++call)

void check_samples(Check* check);
void check_fft(Check* check);
void check_features(Check* check);
void check_filter(Check* check);
void check_link(Check* check);
void check_matmul(Check* check);
void check_network(Check* check);
void check_checksum(Check* check);
void check_code(Check* check);
void check_locate(Check* check);
void check_coded(Check* check);
void check_sinusoids(Check* check);
void check_search(Check* check);
void check_harmonics(Check* check);
void check_gradient(Check* check);

#endif
