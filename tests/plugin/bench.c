// Times the built plugins as hosts see them: each format, the start, the worst small block, and
// many instances at once.
#include "format.h"
#include "host.h"

#include "support/signals.h"

#include <tacet/denoiser.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    RATE = REAL_SPEECH_RATE,
    FRAMES = 33 * RATE,
    SMALL_BLOCK = 32,
    INSTANCES = 100,
    STARTS = 100
};

static float* in[2];
static float* out[2];

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int compare(const void* left, const void* right) {
    const double difference = *(const double*)left - *(const double*)right;
    return (difference > 0) - (difference < 0);
}

static double percentile(double* values, size_t count, double share) {
    qsort(values, count, sizeof *values, compare);
    return values[(size_t)(share * (double)(count - 1))];
}

static void time_start(unsigned channels) {
    lilv_plugin_get_num_ports(host_plugin(channels)); // Reading the Turtle is the host's time.
    double times[STARTS];
    for (size_t start = 0; start < STARTS; ++start) {
        const double began = seconds_on(CLOCK_MONOTONIC);
        Slot* slot = slot_new(channels, RATE);
        slot_run(slot, in, out, 0, 256);
        times[start] = 1e3 * (seconds_on(CLOCK_MONOTONIC) - began);
        slot_free(slot);
    }
    const double first = times[0];
    printf("  %-7s %6.2f ms the first, %5.2f ms the median of %d\n",
           channels == 1 ? "mono" : "stereo", first, percentile(times, STARTS, 0.5), STARTS);
}

static void time_small_blocks(unsigned channels, TacetModelKind model, float fault_rate) {
    enum { BLOCKS = FRAMES / SMALL_BLOCK };
    static double shares[BLOCKS];
    Slot* slot = slot_new(channels, RATE);
    *slot_port(slot, "model") = (float)model;
    *slot_port(slot, "fault_rate") = fault_rate;
    for (size_t block = 0; block < BLOCKS; ++block) {
        const double began = seconds_on(CLOCK_MONOTONIC);
        slot_run(slot, in, out, block * SMALL_BLOCK, SMALL_BLOCK);
        shares[block] = 100 * (seconds_on(CLOCK_MONOTONIC) - began) * RATE / SMALL_BLOCK;
    }
    printf("  %-7s %-6s %5.2f %%%s\n", channels == 1 ? "mono" : "stereo",
           tacet_control_info(TACET_MODEL)->choices[model], percentile(shares, BLOCKS, 0.999),
           fault_rate > 0 ? " while repairing faults at 0.01" : "");
    slot_free(slot);
}

/// Each instance has its own stretch of the audio, and they take turns, as tracks do.
static void time_instances(size_t block, bool pruned) {
    enum { LENGTH = 11 * RATE, STAGGER = (FRAMES - LENGTH) / INSTANCES };
    Slot* slots[INSTANCES];
    for (size_t slot = 0; slot < INSTANCES; ++slot) {
        slots[slot] = slot_new(1, RATE);
        *slot_port(slots[slot], "economy") *= pruned ? 1.0F : 0.0F;
    }
    const double began = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    size_t done = 0;
    for (; done + block <= LENGTH; done += block) {
        for (size_t slot = 0; slot < INSTANCES; ++slot) {
            slot_run(slots[slot], (float*[]){in[0] + slot * STAGGER + done}, out, 0, block);
        }
    }
    const double spent = seconds_on(CLOCK_THREAD_CPUTIME_ID) - began;
    printf("  blocks of %-4zu %5.1f %%%s\n", block, 100 * spent * RATE / (double)done,
           pruned ? "" : " with economy 0");
    for (size_t slot = 0; slot < INSTANCES; ++slot) {
        slot_free(slots[slot]);
    }
}

/// Plays the audio through the library, LV2 and each other format in turn, a little at a time, so
/// that all meet the same load.
static void time_formats(uint32_t block) {
    enum { MOST = 5, TURN = RATE / 4 };
    TacetDenoiser* engine = NULL;
    tacet_denoiser_new(&(TacetSetup){.rate_hz = RATE, .channels = 1}, &engine);
    Slot* slot = slot_new(1, RATE);
    const char* names[MOST] = {"library", "LV2"};
    void* plugins[MOST] = {0};
    double spent[MOST] = {0};
    size_t count = 2;
    for (; formats[count - 2]; ++count) {
        names[count] = formats[count - 2]->name;
        plugins[count] = formats[count - 2]->open(1, RATE);
    }
    const size_t turn = TURN / block * block;
    size_t done = 0;
    for (; done + turn <= FRAMES; done += turn) {
        for (size_t way = 0; way < count; ++way) {
            const double began = seconds_on(CLOCK_THREAD_CPUTIME_ID);
            for (size_t at = done; at < done + turn; at += block) {
                float* input = in[0] + at;
                if (way == 0) {
                    tacet_denoiser_process(engine, (const float* const*)&input, out, block);
                } else if (way == 1) {
                    slot_run(slot, &input, out, 0, block);
                } else {
                    formats[way - 2]->process(plugins[way], &input, out, block, NULL);
                }
            }
            spent[way] += seconds_on(CLOCK_THREAD_CPUTIME_ID) - began;
        }
    }
    printf("  blocks of %-4u", block);
    for (size_t way = 0; way < count; ++way) {
        printf("  %s %.3f %%", names[way], 100 * spent[way] * RATE / (double)done);
        if (plugins[way]) {
            formats[way - 2]->close(plugins[way]);
        }
    }
    puts("");
    slot_free(slot);
    tacet_denoiser_free(engine);
}

int main(void) {
    float* speech = signal_real_speech(FRAMES);
    for (unsigned channel = 0; channel < 2; ++channel) {
        in[channel] = signal_with_noise(speech, FRAMES, 10, channel);
        out[channel] = signal_noise(FRAMES, 0, 0); // Written to, so that no page faults later.
    }
    host_open(NULL);
    puts("48 kHz speech at 10 dB SNR, default controls.\n\nLoading, creating and a first block:");
    time_start(1);
    time_start(2);
    puts("\nEach format in mono, as a share of one core:");
    time_formats(64);
    time_formats(512);
    printf("\n99.9th percentile of a %d-frame block, as a share of its period:\n", SMALL_BLOCK);
    for (unsigned channels = 1; channels <= 2; ++channels) {
        for (TacetModelKind model = 0; model < TACET_MODEL_COUNT; ++model) {
            time_small_blocks(channels, model, 0);
        }
    }
    time_small_blocks(1, TACET_MODEL_VOICE, 0.01F);
    printf("\n%d mono instances, as a share of one core:\n", INSTANCES);
    time_instances(64, true);
    time_instances(256, true);
    time_instances(1024, true);
    time_instances(256, false);
    host_close(NULL);
    free(speech);
    for (unsigned channel = 0; channel < 2; ++channel) {
        free(in[channel]);
        free(out[channel]);
    }
    return 0;
}
