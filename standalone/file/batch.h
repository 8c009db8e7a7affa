/// Runs tasks on threads, and tells the user how each went.
#ifndef TACET_FILE_BATCH_H
#define TACET_FILE_BATCH_H

#include "journal.h"

/// Returns the exit status. May reorder the tasks.
int batch_run(const Request* request, Journal* journal, GPtrArray* tasks);

#endif
