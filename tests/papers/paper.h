/// What the programs that reproduce a paper share: their flags and their picture.
#ifndef TACET_PAPERS_PAPER_H
#define TACET_PAPERS_PAPER_H

#include "cli/messages.h"
#include "cli/options.h"
#include "sweep/sweep.h"

#include <stdlib.h>

typedef struct {
    uint64_t seed;
    Sink* plot; ///< NULL without --plot.
} Paper;

/// Reads main's arguments, or exits with a message.
static inline Paper paper_start(const char* name, const char* description, int argc,
                                const char** argv) {
    Paper paper = {0};
    const char* path = NULL;
    bool force = false;
    const Option options[] = {
        {"seed", 0, "N", "Fixes everything random [0]", .whole = &paper.seed},
        {"plot", 0, "FILE.png", "Draw the figures", .text = &path},
        {"force", 'f', NULL, "Replace an existing plot", .flag = &force},
        {0},
    };
    g_autofree char* example = g_strdup_printf("  ./run %s --plot figures.png\n", name);
    options_parse(&(Usage){name, NULL, description, example, options}, NULL, argc - 1, argv + 1);
    g_autoptr(GError) error = NULL;
    paper.plot = path ? gnuplot_open(path, force, &error) : NULL;
    if (error) {
        exit(fail("%s", error->message));
    }
    return paper;
}

/// Draws the panels if a plot was asked for, frees them, and returns the exit status.
static inline int paper_finish(const Paper* self, Panel* panels, unsigned count) {
    return sweep_finish(&(Sweep){.plot = self->plot}, panels, count);
}

#endif
