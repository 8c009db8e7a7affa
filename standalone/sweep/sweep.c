#include "sweep/sweep.h"

#include "cli/messages.h"

#include <stdlib.h>

Sweep sweep_start(const Usage* usage, int argc, const char** argv) {
    Words speech = {0};
    Words noise = {0};
    double seconds = 30;
    const char* plot_path = NULL;
    bool force = false;
    const Option shared[] = {
        {"speech", 0, "PATH", "A file or folder of clean speech; may be repeated",
         .texts = &speech},
        {"noise", 0, "PATH", "A file or folder of noise; may be repeated", .texts = &noise},
        {"seconds", 0, "N", "Audio to measure each point on [30]", .number = &seconds, .minimum = 1,
         .maximum = 1800},
        {"plot", 0, "FILE.png", "Draw the curves", .text = &plot_path},
        {"force", 'f', NULL, "Replace an existing plot", .flag = &force},
    };
    g_autoptr(GArray) options = g_array_new(true, false, sizeof(Option));
    g_array_append_vals(options, shared, G_N_ELEMENTS(shared));
    for (const Option* own = usage->options; own && own->name; ++own) {
        g_array_append_vals(options, own, 1);
    }
    Usage whole = *usage;
    whole.options = &g_array_index(options, Option, 0);

    Sweep sweep = {0};
    settings_parse(&whole, argc, argv, &sweep.settings);
    if (speech.count == 0 || noise.count == 0) {
        exit(refuse_usage("give both --speech and --noise"));
    }
    g_autoptr(GError) error = NULL;
    sweep.material = material_load(speech, noise, seconds, sweep.settings.seed, &error);
    if (sweep.material && plot_path) {
        sweep.plot = gnuplot_open(plot_path, force, &error);
    }
    if (error) {
        exit(fail("%s", error->message));
    }
    return sweep;
}

TacetDenoiser* sweep_new_denoiser(const Settings* settings, bool offline) {
    TacetSetup setup = settings_setup(settings, MATERIAL_RATE, 1);
    setup.offline = offline;
    TacetDenoiser* denoiser = NULL;
    const TacetStatus status = settings_new_denoiser(settings, &setup, &denoiser);
    if (status != TACET_OK) {
        exit(fail("%s", tacet_status_text(status)));
    }
    return denoiser;
}

int sweep_finish(Sweep* self, Panel* panels, unsigned count) {
    g_autoptr(GError) error = NULL;
    const bool drawn = !self->plot || panels_draw(self->plot, panels, count, &error);
    for (unsigned index = 0; index < count; ++index) {
        panel_clear(&panels[index]);
    }
    sink_free(self->plot);
    material_free(self->material);
    return drawn ? EXIT_DONE : fail("%s", error->message);
}
