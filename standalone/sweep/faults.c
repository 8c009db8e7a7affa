/// `tacet sweep faults`: audio error against the rate of simulated faults, under each guard.
#include "cli/messages.h"
#include "commands.h"
#include "sweep/sweep.h"

#include <stdio.h>
#include <stdlib.h>

enum { KINDS = TACET_FAULT_FLIP + 1, RATES = 12 };

static const double rates[KINDS][RATES] = {
    [TACET_FAULT_ERASE] = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.25, 0.3, 0.4, 0.5},
    [TACET_FAULT_FLIP] = {1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.002, 0.005, 0.01, 0.02,
                          0.05},
};

typedef struct {
    TacetFaultKind kind;
    TacetGuardMode guard;
    double rate;
} Point;

static const char* guard_name(TacetGuardMode guard) {
    return tacet_control_info(TACET_GUARD)->choices[guard];
}

static Trial measure(Settings settings, const TrialAudio* audio, Point point) {
    settings.controls.values[TACET_GUARD] = (float)point.guard;
    settings.controls.values[TACET_FAULT_KIND] = (float)point.kind;
    settings.controls.values[TACET_FAULT_RATE] = (float)point.rate;
    // Not offline: gains held during a repair count as error, as they do in a host.
    TacetDenoiser* denoiser = sweep_new_denoiser(&settings, false);
    const Trial trial = trial_run(denoiser, audio);
    printf("%s,%s,%g,%.3f,%.3f,%.0f,%.0f\n",
           tacet_control_info(TACET_FAULT_KIND)->choices[point.kind], guard_name(point.guard),
           point.rate, comparison_error_db(&trial.after), comparison_si_sdr_db(&trial.after),
           (double)tacet_denoiser_meter(denoiser, TACET_METER_REPAIRED),
           (double)tacet_denoiser_meter(denoiser, TACET_METER_UNREPAIRED));
    tacet_denoiser_free(denoiser);
    return trial;
}

static Panel sweep_kind(const Settings* settings, const TrialAudio* audio, TacetFaultKind kind) {
    const bool erase = kind == TACET_FAULT_ERASE;
    Panel panel = {erase ? "Erased values" : "Flipped bits",
                   erase ? "Chance for each value, once a second"
                         : "Chance for each bit, once a second",
                   "MSE over the clean power (dB)", .log_x = true, .key_on_left = true};
    double unprocessed_db = 0;
    for (TacetGuardMode guard = TACET_GUARD_OFF; guard <= TACET_GUARD_REPAIR; ++guard) {
        const Trial faultless = measure(*settings, audio, (Point){kind, guard, 0});
        unprocessed_db = comparison_error_db(&faultless.before);
        for (size_t step = 0; step < RATES; ++step) {
            const Trial trial = measure(*settings, audio, (Point){kind, guard, rates[kind][step]});
            panel_add(&panel, rates[kind][step], comparison_error_db(&trial.after), "%s",
                      guard_name(guard));
        }
    }
    panel_add(&panel, rates[kind][0], unprocessed_db, "unprocessed");
    panel_add(&panel, rates[kind][RATES - 1], unprocessed_db, "unprocessed");
    return panel;
}

int command_sweep_faults(int argc, const char** argv) {
    double snr_db = 5;
    const Option options[] = {
        {"snr", 0, "DB", "Mix the speech this far above the noise [5]", .number = &snr_db,
         .minimum = -20, .maximum = 60},
        {0},
    };
    const Usage usage = {
        "sweep faults", NULL,
        "Mixes your speech and noise, cleans the mixture as the plugin would under each\n"
        "guard with ever more simulated memory faults, and prints the error as CSV.\n"
        "It tries both kinds of fault unless --fault-kind names one.\n",
        "  tacet sweep faults --speech talks/ --noise fan.wav --plot faults.png > faults.csv\n",
        options};
    Sweep sweep = sweep_start(&usage, argc, argv);
    const Settings* settings = &sweep.settings;
    if (settings->is_flagged[TACET_GUARD] || settings->is_flagged[TACET_FAULT_RATE]) {
        exit(refuse_usage("the sweep tries every --guard and --fault-rate itself"));
    }
    const TrialAudio audio = material_mix(sweep.material, snr_db);
    Panel panels[KINDS];
    unsigned count = 0;
    puts("fault_kind,guard,fault_rate,mse_db,si_sdr_db,repaired,unrepaired");
    for (TacetFaultKind kind = TACET_FAULT_ERASE; kind <= TACET_FAULT_FLIP; ++kind) {
        if (!settings->is_flagged[TACET_FAULT_KIND] ||
            settings->controls.values[TACET_FAULT_KIND] == (float)kind) {
            panels[count++] = sweep_kind(settings, &audio, kind);
        }
    }
    return sweep_finish(&sweep, panels, count);
}
