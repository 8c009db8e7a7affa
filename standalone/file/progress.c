#include "progress.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { BAR_WIDTH = 24, SECONDS_BETWEEN_LINES = 10 };

static void append_time(GString* line, double seconds) {
    const long whole = lround(fmin(seconds, 1e8));
    if (whole >= 3600) {
        g_string_append_printf(line, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
    } else {
        g_string_append_printf(line, "%ld:%02ld", whole / 60, whole % 60);
    }
}

static void append_bar(GString* line, double share) {
    g_string_append_c(line, '[');
    for (int i = 0; i < BAR_WIDTH; i++) {
        g_string_append_c(line, i + 1 <= share * BAR_WIDTH ? '#' : '-');
    }
    g_string_append(line, "] ");
}

void progress_show(Progress* self, const ProgressState* state) {
    if (!self->is_terminal && state->seconds < self->last_line_seconds + SECONDS_BETWEEN_LINES) {
        return;
    }
    const double share = state->work_done / state->work_total;
    g_autoptr(GString) line = g_string_new(NULL);
    if (share > 0.0 && self->is_terminal) {
        append_bar(line, share);
    }
    if (share > 0.0) {
        g_string_append_printf(line, "%.0f%%, ", floor(100.0 * share));
    }
    if (state->files_total > 1) {
        g_string_append_printf(line, "%zu of %zu files, ", state->files_done, state->files_total);
    }
    append_time(line, share > 0.0 ? state->seconds * (1.0 - share) / share : state->seconds);
    g_string_append(line, share > 0.0 ? " left" : " so far");
    fprintf(stderr, self->is_terminal ? "\r%s\033[K" : "%s\n", line->str);
    self->is_drawn = self->is_terminal;
    self->last_line_seconds = state->seconds;
}

void progress_hide(Progress* self) {
    if (self->is_drawn) {
        fputs("\r\033[K", stderr);
    }
    self->is_drawn = false;
}
