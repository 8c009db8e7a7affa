/// Finds outputs that would land on an input or on each other, by whatever path or link.
#ifndef TACET_FILE_CLASHES_H
#define TACET_FILE_CLASHES_H

#include "task.h"

/// Names every clash, and returns true if there is none. Notes in each task which outputs exist.
bool check_for_clashes(const Request* request, GPtrArray* tasks);

/// Tells whether one resolved path lies below another.
bool is_inside(const char* path, const char* folder);

#endif
