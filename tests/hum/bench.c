// Times the hum canceller on speech with and without hum. Each hop's time is its best of several
// runs, less the cost of reading the clock.
#include "base/denormals.h"
#include "rig.h"
#include "support/signals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RUNS = 15 };

static const char* const cpu_names[] = {"best", "baseline", "AVX2", "AVX-512"};

static double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static void report(const char* name, Take take, const float* in) {
    const size_t hop = take_hop(take);
    const size_t hops = take.count / hop;
    TacetHum* hum = hum_new(take);
    float* best = signal_new(hops);
    float out[TACET_HUM_MAX_HOP];
    double clock_ns = HUGE_VAL;
    for (int run = 0; run < RUNS; ++run) {
        tacet_hum_reset(hum);
        for (size_t i = 0; i < hops; ++i) {
            const double before = now_ns();
            const double start = now_ns();
            tacet_hum_estimate(hum, in + i * hop, out);
            const float taken = (float)(now_ns() - start);
            best[i] = run == 0 ? taken : fminf(best[i], taken);
            clock_ns = fmin(clock_ns, start - before);
        }
    }
    double total = 0;
    double worst = 0;
    for (size_t i = 0; i < hops; ++i) {
        total += (double)best[i] - clock_ns;
        worst = fmax(worst, (double)best[i] - clock_ns);
    }
    printf("%-8s %6.0f Hz  %-8s %8.0f %8.0f\n", cpu_names[take.cpu], take.rate_hz, name,
           total / (double)hops, worst);
    free(best);
    free(hum);
}

int main(void) {
    tacet_flush_denormals();
    printf("Nanoseconds a hop                mean    worst\n");
    const double rates[] = {48000, 192000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; ++i) {
        for (TacetCpu cpu = TACET_CPU_BASELINE; cpu <= TACET_CPU_AVX512; ++cpu) {
            Take take = take_of(rates[i], 5);
            take.cpu = cpu;
            if (tacet_cpu_resolve(&take.cpu) == TACET_OK) {
                float* in = signal_speech(take.count, take.rate_hz, 1);
                report("no hum", take, in);
                add_tone(take, in, (Tone){.hz = 50, .level_db = -36, .harmonics = 80, .tilt = 0.3});
                report("buzz", take, in);
                free(in);
            }
        }
    }
    return 0;
}
