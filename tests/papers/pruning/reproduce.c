/// Measures and draws the power paper's figures 5 to 7, and the same for Optimal Brain Damage.
#include "papers/paper.h"
#include "study.h"

#include <math.h>
#include <stdio.h>

enum { NETWORKS = 10, BEST_SNR = SNRS - 1 };
enum { FIGURE_5, FIGURE_6, FIGURE_7, COMPARISON, OTHER_6, OTHER_7, PANELS };

static const Plan plan = {
    .training_batches = 1024, .test_batches = 256, .plain_epochs = 2, .rprop_epochs = 300};
static const char* const methods[METHODS] = {"magnitude", "Optimal Brain Damage"};
static const double allowances[] = {1, 1.1, 1.25};

static int snr_db(size_t snr) {
    return WORST_SNR_DB + (int)snr;
}

static Curves mean_of(Curves runs[NETWORKS][METHODS], Method method) {
    Curves mean = {0};
    for (size_t run = 0; run < NETWORKS; ++run) {
        for (size_t i = 0; i < SNRS * STEPS; ++i) {
            mean.at[i / STEPS][i % STEPS] += runs[run][method].at[i / STEPS][i % STEPS] / NETWORKS;
        }
    }
    return mean;
}

static void summarise(Curves runs[NETWORKS][METHODS], Method method, const Curves* mean) {
    int knees[] = {STEPS, 0};
    double savings[] = {100, 0};
    for (size_t run = 0; run < NETWORKS; ++run) {
        const int knee = curves_knee(&runs[run][method]);
        const double saving = curves_saving(&runs[run][method], BEST_SNR, 1);
        knees[0] = MIN(knees[0], knee);
        knees[1] = MAX(knees[1], knee);
        savings[0] = fmin(savings[0], saving);
        savings[1] = fmax(savings[1], saving);
    }
    fprintf(stderr,
            "%s: knee at %d pruned (%d to %d); 4 dB saves %.0f%% of the rest (%.0f to %.0f%%)\n",
            methods[method], curves_knee(mean) * PRUNING_STEP, knees[0] * PRUNING_STEP,
            knees[1] * PRUNING_STEP, curves_saving(mean, BEST_SNR, 1), savings[0], savings[1]);
}

static void report(const Curves* mean, Method method, Panel* panels) {
    Panel* errors = &panels[method == MAGNITUDE ? FIGURE_6 : OTHER_6];
    Panel* savings = &panels[method == MAGNITUDE ? FIGURE_7 : OTHER_7];
    for (size_t snr = 0; snr < SNRS; ++snr) {
        for (int step = 0; step < STEPS; ++step) {
            const int pruned = step * PRUNING_STEP;
            printf("%s,%d,%d,%.5f\n", methods[method], snr_db(snr), pruned, mean->at[snr][step]);
            panel_add(errors, pruned, mean->at[snr][step], "%d dB SNR", snr_db(snr));
        }
        for (size_t i = 0; i < G_N_ELEMENTS(allowances); ++i) {
            panel_add(savings, snr_db(snr), curves_saving(mean, snr, allowances[i]), "MSE %.3f",
                      allowances[i] * mean->at[0][curves_knee(mean)]);
        }
    }
    for (int step = 0; step < STEPS; ++step) {
        panel_add(&panels[COMPARISON], step * PRUNING_STEP, mean->at[0][step], "%s",
                  methods[method]);
    }
}

int main(int argc, const char** argv) {
    const Paper paper =
        paper_start("paper pruning",
                    "Prints the error of a pruned network on a noisy tone, as CSV.\n", argc, argv);
    static Curves runs[NETWORKS][METHODS];
    for (size_t run = 0; run < NETWORKS; ++run) {
        study_run(&plan, tacet_random_stream(paper.seed, run), runs[run]);
    }
    const char* const snr = "Input SNR (dB)";
    const char* const pruned = "Connections pruned";
    const char* const saved = "The knee's connections switched off (%)";
    Panel panels[PANELS] = {
        {"5: the whole network", snr, "MSE"},
        {"6: pruned by magnitude", pruned, "MSE", .log_y = true, .key_on_left = true},
        {"7: saving by magnitude", snr, saved, .key_on_left = true},
        {"Both rankings at -3 dB SNR", pruned, "MSE", .log_y = true, .key_on_left = true},
        {"6: pruned by Optimal Brain Damage", pruned, "MSE", .log_y = true, .key_on_left = true},
        {"7: saving by Optimal Brain Damage", snr, saved, .key_on_left = true},
    };
    puts("ranking,snr_db,connections_pruned,mse");
    for (Method method = MAGNITUDE; method < METHODS; ++method) {
        const Curves mean = mean_of(runs, method);
        report(&mean, method, panels);
        summarise(runs, method, &mean);
        for (size_t i = 0; method == MAGNITUDE && i < SNRS; ++i) {
            panel_add(&panels[FIGURE_5], snr_db(i), mean.at[i][0], "measured");
        }
    }
    return paper_finish(&paper, panels, PANELS);
}
