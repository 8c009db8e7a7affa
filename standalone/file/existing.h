/// Decides what becomes of outputs that exist already.
#ifndef TACET_FILE_EXISTING_H
#define TACET_FILE_EXISTING_H

#include "journal.h"

/// Marks the task as skipped if a resumed batch has finished it, or sets its error if a file in the
/// way may not be replaced. To resume, the task needs its input's digest.
void check_existing(const Request* request, Journal* journal, Task* task);

#endif
