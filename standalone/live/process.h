/// Starts this same program again, for one job. Unlike a bare fork, that is safe among threads.
#ifndef TACET_LIVE_PROCESS_H
#define TACET_LIVE_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/// Runs `tacet COMMAND JOB ARGUMENT`, with `input` as its standard input unless that is -1, and
/// standard error as its output. Returns its id, or 0 with errno set.
pid_t process_start(const char* command, const char* job, const char* argument, int input,
                    char* const* environment);

/// Returns the argument if these are the words that process_start gave a command for that job, or
/// else NULL.
const char* process_argument(const char* job, int argc, const char** argv);

/// Reaps the process, waiting up to `seconds` for its end. Returns whether it has ended.
bool process_wait(pid_t process, double seconds);

#endif
