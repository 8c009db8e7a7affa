/// Does one task, from opening its input to naming its outputs.
#ifndef TACET_FILE_JOB_H
#define TACET_FILE_JOB_H

#include "journal.h"

/// Prints nothing: the outcome, warnings and error are left in the task. `journal` may be NULL.
void job_run(const Request* request, const Journal* journal, Task* task);

#endif
