/// A progress bar on standard error, or a line now and then when that is not a terminal.
#ifndef TACET_FILE_PROGRESS_H
#define TACET_FILE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool is_terminal;
    bool is_drawn;
    double last_line_seconds;
} Progress;

typedef struct {
    double seconds;   ///< Since the start.
    double work_done; ///< Neither this nor the next counts files that were skipped or failed.
    double work_total;
    size_t files_done;
    size_t files_total;
} ProgressState;

void progress_show(Progress* self, const ProgressState* state);

/// Takes the bar away, so that a message can be printed.
void progress_hide(Progress* self);

#endif
