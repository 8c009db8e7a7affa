/// Turns a request into tasks, and checks them before any work starts.
#ifndef TACET_FILE_PLAN_H
#define TACET_FILE_PLAN_H

#include "journal.h"

/// Returns a Task for each input; one already known to be bad has its error set. Says why and
/// returns NULL if there are none, or if the run would destroy anything. `journal` is NULL
/// unless this is a batch.
GPtrArray* plan_tasks(const Request* request, Journal* journal);

#endif
