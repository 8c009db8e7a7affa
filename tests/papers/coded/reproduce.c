/// Measures and draws the coded paper's figures 1c and 1d.
#include "erasures.h"
#include "papers/paper.h"

#include <stdio.h>

enum { WIDTHS = 3, PATTERNS = 1000, NETWORKS = 10 };

static const size_t widths[WIDTHS] = {8, 10, 20};
static const float chances[] = {0, 0.01F, 0.02F, 0.05F, 0.1F, 0.15F, 0.2F, 0.3F, 0.4F, 0.5F};
static const char* const layouts[LAYOUTS] = {"uncoded", "coded", "coded with G damaged"};

static void measure(Experiment experiment, Panel* average, Panel* worst) {
    for (experiment.layout = UNCODED; experiment.layout < LAYOUTS; ++experiment.layout) {
        const char* name = layouts[experiment.layout];
        for (size_t step = 0; step < G_N_ELEMENTS(chances); ++step) {
            experiment.chance = chances[step];
            const double chance = (double)chances[step];
            const Accuracy accuracy = experiment_run(&experiment);
            printf("%zu,%s,%g,%.4f,%.4f\n", experiment.outputs, name, chance, accuracy.average,
                   accuracy.worst);
            panel_add(average, chance, accuracy.average, "%s", name);
            panel_add(worst, chance, accuracy.worst, "%s", name);
        }
    }
}

int main(int argc, const char** argv) {
    const Paper paper = paper_start(
        "paper coded", "Prints the accuracy of a layer with erased edges, coded and not, as CSV.\n",
        argc, argv);
    Panel panels[2 * WIDTHS] = {
        {"1c: average, k = 8"},         {"1c: average, k = 10"},
        {"1c: average, k = 20"},        {"1d: worst of 1,000, k = 8"},
        {"1d: worst of 1,000, k = 10"}, {"1d: worst of 1,000, k = 20"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(panels); ++index) {
        panels[index].x_label = "Erasure probability";
        panels[index].y_label = "Share of inputs with every output right";
    }
    puts("outputs,layer,erasure_probability,average_accuracy,worst_accuracy");
    for (size_t width = 0; width < WIDTHS; ++width) {
        const Experiment experiment = {.outputs = widths[width],
                                       .patterns = PATTERNS,
                                       .networks = NETWORKS,
                                       .seed = paper.seed};
        measure(experiment, &panels[width], &panels[WIDTHS + width]);
    }
    return paper_finish(&paper, panels, G_N_ELEMENTS(panels));
}
