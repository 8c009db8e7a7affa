/// The JSON Lines report: one line for each file.
#ifndef TACET_FILE_REPORT_H
#define TACET_FILE_REPORT_H

#include "task.h"

typedef struct Report Report;

/// Opens the request's report to append to. Returns NULL on failure, or if it is some other file.
Report* report_open(const Request* request, GError** error);

/// Safe on many threads.
bool report_add(Report* self, const Task* task, GError** error);

/// NULL is allowed.
void report_free(Report* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/// Returns, as JSON, everything in the request that bears on what an output holds.
char* report_settings_text(const Request* request);

#endif
