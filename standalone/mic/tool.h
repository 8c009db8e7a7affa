/// Runs other programs, without a shell and with their output in English. Each `words` ends with
/// NULL.
#ifndef TACET_MIC_TOOL_H
#define TACET_MIC_TOOL_H

#include <glib.h>

/// Returns what the program printed, for the caller to free, or NULL if it failed.
char* tool_run(const char* const* words);

/// Starts a program that cannot outlive this one, and returns its id, or 0. The caller reaps it and
/// closes `*output`.
GPid tool_start(const char* const* words, int* output);

#endif
