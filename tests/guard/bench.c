/// Prints the figures in docs/guard.md: what survives a burst, and what the guard costs.
#include "rig.h"
#include "rivals.h"

#include "support/signals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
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

/// The same work is done on each repeat, so a block's least time is its undisturbed time.
typedef struct {
    double block_us[FRAMES / BLOCK];
    double total_us;
    double worst_us;
} Timing;

static void time_blocks(Timing* self, const TacetSetup* setup, const TacetControls* controls,
                        const float* noisy) {
    TacetDenoiser* denoiser = NULL;
    if (tacet_denoiser_new(setup, &denoiser) != TACET_OK) {
        abort();
    }
    tacet_denoiser_set_all(denoiser, controls);
    const bool first = self->total_us == 0;
    self->total_us = self->worst_us = 0;
    for (size_t block = 0; block < FRAMES / BLOCK; ++block) {
        float out[BLOCK];
        const double began = now_us();
        tacet_denoiser_process(denoiser, (const float*[]){noisy + block * BLOCK}, (float*[]){out},
                               BLOCK);
        self->block_us[block] = fmin(now_us() - began, first ? HUGE_VAL : self->block_us[block]);
        self->total_us += self->block_us[block];
        self->worst_us = fmax(self->worst_us, self->block_us[block]);
    }
    tacet_denoiser_free(denoiser);
}

static void print_costs(const TacetSetup* setup, float economy, const float* noisy) {
    enum { OFF, CODED, REPAIR, ERASED, FLIPPED, CASES };
    static Timing timings[CASES];
    memset(timings, 0, sizeof timings);
    for (int run = 0; run < REPEATS * CASES; ++run) {
        const int which = run % CASES;
        TacetControls controls = tacet_controls_default();
        controls.values[TACET_ECONOMY] = economy;
        controls.values[TACET_GUARD] = (float)(which < REPAIR ? which : TACET_GUARD_REPAIR);
        controls.values[TACET_FAULT_KIND] = (float)(which == FLIPPED);
        controls.values[TACET_FAULT_RATE] = (const float[CASES]){[ERASED] = 0.25F, 0.005F}[which];
        time_blocks(&timings[which], setup, &controls, noisy);
    }
    const double hops = 1000.0 / HOP_MS * FRAMES / RATE;
    const double worst_us = fmax(timings[ERASED].worst_us, timings[FLIPPED].worst_us);
    printf("%-8s economy %3.0f  us a hop: off %5.2f, coded %6.2f, repair %5.2f (guard %4.1f%%); "
           "worst block in repair %3.0f us (%4.1f%%)\n",
           rig_cpu_name(setup->cpu), (double)economy, timings[OFF].total_us / hops,
           timings[CODED].total_us / hops, timings[REPAIR].total_us / hops,
           100 * (1 - timings[OFF].total_us / timings[REPAIR].total_us), worst_us,
           100 * worst_us / (1e6 * BLOCK / RATE));
}

int main(void) {
    float* speech = signal_real_speech(FRAMES);
    float* noisy = signal_with_noise(speech, FRAMES, 20, 1);
    for (TacetModelKind kind = TACET_MODEL_VOICE; kind < TACET_MODEL_COUNT; ++kind) {
        if (kind == TACET_MODEL_MUSIC) {
            continue; // It has the shape of `voice`.
        }
        TacetModel* model = NULL;
        if (tacet_model_builtin(kind, &model) != TACET_OK) {
            abort();
        }
        printf("\nModel %s, %zu connections\n", choice(TACET_MODEL, kind),
               tacet_model_connections(model));
        print_survival(model);
        for (TacetCpu cpu = rig_best_cpu(); cpu >= TACET_CPU_BASELINE; --cpu) {
            const TacetSetup setup = {RATE, 1, model, .cpu = cpu};
            print_costs(&setup, 0, noisy);
            print_costs(&setup, tacet_control_info(TACET_ECONOMY)->initial, noisy);
        }
        tacet_model_free(model);
    }
    free(speech);
    free(noisy);
    return 0;
}
