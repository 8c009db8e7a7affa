/// Prints the figures in docs/guard.md: what survives a burst, and what the guard costs.
#include "rig.h"
#include "rivals.h"

#include "support/signals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 100,
    HOP_MS = 5,
    RATE = REAL_SPEECH_RATE,
    FRAMES = 4 * RATE,
    BLOCK = 64,
    REPEATS = 7,
};

typedef struct {
    TacetFaultKind kind;
    float chance;
} Fault;

static const Fault faults[] = {
    {TACET_FAULT_ERASE, 0.01F}, {TACET_FAULT_ERASE, 0.25F},  {TACET_FAULT_ERASE, 0.3F},
    {TACET_FAULT_ERASE, 0.35F}, {TACET_FAULT_FLIP, 0.0001F}, {TACET_FAULT_FLIP, 0.001F},
    {TACET_FAULT_FLIP, 0.005F}, {TACET_FAULT_FLIP, 0.01F},   {TACET_FAULT_FLIP, 0.015F},
};

static const char* choice(TacetControl control, size_t value) {
    return tacet_control_info(control)->choices[value];
}

static void print_repair(const TacetModel* model, Fault fault) {
    unsigned exact = 0;
    unsigned unreported = 0;
    size_t longest = 0;
    for (uint64_t seed = 0; seed < SEEDS; ++seed) {
        Rig* rig = rig_new((TacetSetup){.model = model, .seed = seed});
        tacet_guard_inject(rig->guard, fault.kind, fault.chance);
        const size_t hops = rig_settle(rig);
        longest = hops > longest ? hops : longest;
        exact += rig_pristine(rig);
        unreported +=
            !rig_pristine(rig) && tacet_guard_meter(rig->guard, TACET_METER_UNREPAIRED) < 1;
        rig_free(rig);
    }
    printf("%-5s %-6g  repair: %3u exact, %u unreported, %3zu ms",
           choice(TACET_FAULT_KIND, fault.kind), (double)fault.chance, exact, unreported,
           longest * HOP_MS);
}

/// The rivals keep the weights and biases alone, and are spared the ranking.
static void print_rival(const TacetModel* model, Fault fault, Rival rival) {
    TacetBurst burst = {0};
    tacet_burst_add(&burst, fault.kind, fault.chance);
    const size_t count = TACET_LAYERS * sizeof(TacetStoredLayer) / sizeof(int16_t);
    unsigned exact = 0;
    double losses = 0;
    for (uint64_t seed = 0; seed < SEEDS; ++seed) {
        TacetFaults damage = tacet_faults_start(burst, tacet_random_stream(seed, 0));
        size_t lost = 0;
        for (size_t network = 0; network < model->shape.networks; ++network) {
            lost += rival_losses(rival, (const int16_t*)model->networks[network].layers, count,
                                 &damage);
        }
        exact += lost == 0;
        losses += (double)lost / SEEDS;
    }
    printf(" | %3u exact, %6.1f wrong", exact, losses);
}

static void print_survival(const TacetModel* model) {
    printf("Runs of %d that are exact after one burst. Then, with their mean wrong values:\n",
           SEEDS);
    for (Rival rival = 0; rival < RIVALS; ++rival) {
        printf("  %s, at %.2f times the memory\n", rival_name(rival), rival_cost(rival));
    }
    for (size_t i = 0; i < sizeof faults / sizeof *faults; ++i) {
        print_repair(model, faults[i]);
        for (Rival rival = 0; rival < RIVALS; ++rival) {
            print_rival(model, faults[i], rival);
        }
        putchar('\n');
    }
}

/// Prints the mean hop under each setting, and the worst block under faults.
static void print_costs(const char* name, const TacetSetup* setup, float economy,
                        const float* noisy) {
    enum { OFF, CODED, REPAIR, ERASED, FLIPPED, CASES, BLOCKS = FRAMES / BLOCK };
    static double seconds[CASES][BLOCKS];
    memset(seconds, 0, sizeof seconds);
    for (int run = 0; run < REPEATS * CASES; ++run) {
        const int which = run % CASES;
        Playback playback = {*setup, tacet_controls_default(), noisy, FRAMES, BLOCK};
        float* values = playback.controls.values;
        values[TACET_ECONOMY] = economy;
        values[TACET_GUARD] = (float)(which < REPAIR ? which : TACET_GUARD_REPAIR);
        values[TACET_FAULT_KIND] = (float)(which == FLIPPED);
        values[TACET_FAULT_RATE] = (const float[CASES]){[ERASED] = 0.25F, 0.005F}[which];
        time_blocks(&playback, seconds[which]);
    }
    // Loading and encoding the weights are done once, and are over by then.
    const size_t first = RATE / 2 / BLOCK;
    const double hops = (double)(BLOCKS - first) * BLOCK / (RATE * HOP_MS / 1000.0);
    double hop_us[CASES] = {0};
    double worst_us = 0;
    for (size_t block = first; block < BLOCKS; ++block) {
        for (int which = 0; which < CASES; ++which) {
            hop_us[which] += 1e6 * seconds[which][block] / hops;
        }
        worst_us = fmax(worst_us, 1e6 * fmax(seconds[ERASED][block], seconds[FLIPPED][block]));
    }
    printf("%-19s economy %3.0f  us a hop: off %5.2f, coded %6.2f, repair %5.2f (guard %4.1f%%); "
           "worst block under faults %3.0f us (%4.1f%%)\n",
           name, (double)economy, hop_us[OFF], hop_us[CODED], hop_us[REPAIR],
           100 * (1 - hop_us[OFF] / hop_us[REPAIR]), worst_us,
           100 * worst_us / (1e6 * BLOCK / RATE));
}

static void print_model(TacetModelKind kind, char** filters, const float* noisy) {
    TacetModel* model = NULL;
    if (tacet_model_builtin(kind, &model) != TACET_OK) {
        abort();
    }
    char name[32];
    snprintf(name, sizeof name, "survival-%s", choice(TACET_MODEL, kind));
    if (is_picked(name, filters)) {
        printf("\n%s, %zu connections\n", name, tacet_model_connections(model));
        print_survival(model);
    }
    for (TacetCpu cpu = rig_best_cpu(); cpu >= TACET_CPU_BASELINE; --cpu) {
        snprintf(name, sizeof name, "cost-%s-%s", choice(TACET_MODEL, kind), cpu_name(cpu));
        if (is_picked(name, filters)) {
            const TacetSetup setup = {RATE, 1, model, .cpu = cpu};
            print_costs(name, &setup, 0, noisy);
            print_costs(name, &setup, tacet_control_info(TACET_ECONOMY)->initial, noisy);
        }
    }
    tacet_model_free(model);
}

/// Arguments pick the tables whose names contain them.
int main(int argc __attribute__((unused)), char** argv) {
    float* speech = signal_real_speech(FRAMES);
    float* noisy = signal_with_noise(speech, FRAMES, 10, 1);
    print_model(TACET_MODEL_VOICE, argv + 1, noisy);
    print_model(TACET_MODEL_DEEP, argv + 1, noisy);
    print_model(TACET_MODEL_FINE, argv + 1, noisy);
    free(speech);
    free(noisy);
    return 0;
}
