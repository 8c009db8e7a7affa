/// `tacet sweep pruning`: error and CPU time against the connections in use, at several SNRs.
#include "cli/messages.h"
#include "commands.h"
#include "sweep/sweep.h"

#include <math.h>
#include <stdio.h>

enum { STEPS = 16, SNRS = 6 };
enum { ERROR_PANEL, CPU_PANEL, SAVING_PANEL, PANELS };

static const double snrs_db[SNRS] = {0, 2, 4, 10, 20, 30};

/// A curve's knee is its fewest connections within this of the whole network's error.
static const double knee_db = 0.1;

static Trial measure(const Sweep* sweep, const TrialAudio* audio, unsigned step) {
    TacetDenoiser* denoiser = sweep_new_denoiser(&sweep->settings, true);
    tacet_denoiser_set_budget(denoiser, (float)(step + 1) / STEPS);
    const Trial trial = trial_run(denoiser, audio);
    tacet_denoiser_free(denoiser);
    return trial;
}

/// Prunes on from `step`, and returns the last step before the error passes the limit.
static unsigned prune_from(unsigned step, const Trial* curve, double limit_db) {
    while (step > 0 && comparison_error_db(&curve[step - 1].after) <= limit_db) {
        --step;
    }
    return step;
}

/// Plots the connections that a better SNR saves while the error stays as it is at the worst SNR.
static void add_savings(Panel* panel, Trial trials[SNRS][STEPS]) {
    const double whole_db = comparison_error_db(&trials[0][STEPS - 1].after);
    const unsigned knee_step = prune_from(STEPS - 1, trials[0], whole_db + knee_db);
    const Trial* knee = &trials[0][knee_step];
    for (unsigned snr = 0; snr < SNRS; ++snr) {
        const unsigned step = prune_from(knee_step, trials[snr], comparison_error_db(&knee->after));
        const double kept = trials[snr][step].connections;
        panel_add(panel, snrs_db[snr], 100 - kept, "of all");
        panel_add(panel, snrs_db[snr], 100 * (1 - kept / knee->connections), "of the knee's %.0f%%",
                  knee->connections);
    }
}

int command_sweep_pruning(int argc, const char** argv) {
    static const Usage usage = {
        "sweep pruning", NULL,
        "Mixes your speech and noise at six SNRs, cleans each mixture with ever more of\n"
        "the network's connections, and prints the error and CPU time as CSV.\n",
        "  tacet sweep pruning --speech talks/ --noise fan.wav --plot pruning.png > pruning.csv\n"};
    Sweep sweep = sweep_start(&usage, argc, argv);
    Panel panels[PANELS] = {
        {"Error", "Connections in use (%)", "MSE over the clean power (dB)", .key_below = true},
        {"Cost of the whole engine", "Connections in use (%)", "CPU (ms a second)",
         .key_below = true},
        {"Saving with the error held at its 0 dB value", "Input SNR (dB)",
         "Connections switched off (%)", .key_below = true},
    };
    Trial trials[SNRS][STEPS];
    puts("snr_db,connections_percent,mse_db,si_sdr_db,cpu_ms_per_s");
    for (unsigned snr = 0; snr < SNRS; ++snr) {
        const TrialAudio audio = material_mix(sweep.material, snrs_db[snr]);
        for (unsigned step = 0; step < STEPS; ++step) {
            const Trial trial = trials[snr][step] = measure(&sweep, &audio, step);
            if (step > 0 && trial.connections <= trials[snr][step - 1].connections) {
                continue; // The engine raises a budget that is too small to work with.
            }
            const double error_db = comparison_error_db(&trial.after);
            printf("%g,%.2f,%.3f,%.3f,%.4f\n", snrs_db[snr], trial.connections, error_db,
                   comparison_si_sdr_db(&trial.after), 1000 * trial.cpu);
            panel_add(&panels[ERROR_PANEL], trial.connections, error_db, "%g dB SNR", snrs_db[snr]);
        }
    }
    for (unsigned step = 0; step < STEPS; ++step) {
        // The work is the same at every SNR, so the least time is the least disturbed.
        double cpu = HUGE_VAL;
        for (unsigned snr = 0; snr < SNRS; ++snr) {
            cpu = fmin(cpu, trials[snr][step].cpu);
        }
        panel_add(&panels[CPU_PANEL], trials[0][step].connections, 1000 * cpu, "measured");
    }
    add_savings(&panels[SAVING_PANEL], trials);
    return sweep_finish(&sweep, panels, PANELS);
}
