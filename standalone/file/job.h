/// Does one task, from opening its input to naming its outputs.
#ifndef TACET_FILE_JOB_H
#define TACET_FILE_JOB_H

#include "journal.h"
#include "report.h"

/// Prints nothing: the outcome, warnings and error are left in the task. `journal` and `report` may
/// be NULL. Returns false, the first time only, if another run is at work on the same output.
bool job_run(const Request* request, Journal* journal, Report* report, Task* task);

#endif
