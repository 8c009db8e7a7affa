// Usage: kernels [--time] [NAME...]. Names pick the kernel tables that contain them.
#include "harness.h"

#include "bench/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 30 };

static const struct {
    const char* name;
    void (*run)(Check* check);
} tables[] = {
    {"samples", check_samples},   {"fft", check_fft},
    {"features", check_features}, {"filter", check_filter},
    {"link", check_link},         {"matmul", check_matmul},
    {"network", check_network},   {"checksum", check_checksum},
    {"code", check_code},         {"locate", check_locate},
    {"coded", check_coded},       {"sinusoids", check_sinusoids},
    {"search", check_search},     {"harmonics", check_harmonics},
#if defined(HAS_TRAINER)
    {"gradient", check_gradient},
#endif
};

static unsigned failures;

void expect(const Check* check, const char* what, bool holds) {
    enum { MOST_REPORTED = 20 };
    if (!holds && failures++ < MOST_REPORTED) {
        printf("FAILED on %s: %s\n", cpu_name(check->cpu), what);
    }
}

void expect_close(const Check* check, const char* what, const void* kernel, const void* twin,
                  size_t count, Tolerance tolerance) {
    const float* got = kernel;
    const float* wanted = twin;
    for (size_t i = 0; i < count; ++i) {
        if (!(fabsf(got[i] - wanted[i]) <=
              tolerance.absolute + tolerance.relative * fabsf(wanted[i]))) {
            char message[200];
            snprintf(message, sizeof message, "%s[%zu] is %.9g, and its twin's %.9g", what, i,
                     (double)got[i], (double)wanted[i]);
            expect(check, message, false);
            return;
        }
    }
}

void draw(Check* check, void* floats, size_t bytes, float low, float high) {
    for (size_t i = 0; i < bytes / sizeof(float); ++i) {
        ((float*)floats)[i] = tacet_random_between(&check->random, low, high);
    }
}

bool stopwatch_lap(Stopwatch* self) {
    if (!self->check->is_timed) {
        return false;
    }
    const double seconds = wall_seconds() - self->began;
    self->least = self->rounds > 0 ? fmin(self->least, seconds) : HUGE_VAL;
    if (self->rounds++ == ROUNDS) {
        printf("  %-28s %-8s %9.1f ns\n", self->name, cpu_name(self->check->cpu),
               1e9 * self->least / TIMED_CALLS);
        return false;
    }
    self->began = wall_seconds();
    return true;
}

int main(int argc, char** argv) {
    const bool is_timed = argc > 1 && strcmp(argv[1], "--time") == 0;
    unsigned picked = 0;
    for (size_t i = 0; i < sizeof tables / sizeof *tables; ++i) {
        if (!is_picked(tables[i].name, argv + 1 + is_timed)) {
            continue;
        }
        const unsigned earlier = failures;
        for (TacetCpu cpu = TACET_CPU_BASELINE; tacet_cpu_resolve(&cpu) == TACET_OK; ++cpu) {
            tables[i].run(&(Check){cpu, {i}, is_timed});
        }
        printf("%s: %s\n", tables[i].name, failures == earlier ? "ok" : "FAILED");
        ++picked;
    }
    if (picked == 0) {
        puts("No kernel has such a name.");
    }
    return failures == 0 && picked > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
