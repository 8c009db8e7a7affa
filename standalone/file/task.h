/// One input, what is to be made of it, and how that went.
#ifndef TACET_FILE_TASK_H
#define TACET_FILE_TASK_H

#include "audio/format.h"
#include "digest.h"
#include "meter_summary.h"
#include "pauses.h"
#include "request.h"

#include <stdatomic.h>

typedef enum {
    OUTCOME_PLANNED,
    OUTCOME_CLEANED,
    OUTCOME_TRUNCATED, ///< Cleaned as far as it could be read.
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_IGNORED, ///< Not taken for a recording. Its warning says why.
    OUTCOME_COUNT,
} Outcome;

typedef struct {
    char* input;
    char* paths[PRODUCT_COUNT]; ///< NULL if not wanted.
    bool exists[PRODUCT_COUNT]; ///< A file stood there before any work began.
    unsigned depth;             ///< How many of the folders around the input its outputs mirror.
    unsigned threads;           ///< Its share of --jobs.
    bool was_put_off;           ///< Another run had it, so it went to the end of the queue.
    double work;                ///< In proportion to the time it should take.

    // Of what follows, only these two may be read while the task runs.
    _Atomic float progress;    ///< From 0 to 1.
    atomic_bool is_committing; ///< Its outputs may have their names, and nobody has been told.

    Outcome outcome;
    bool is_reported;
    GError* error;
    GPtrArray* warnings;
    AudioFormat source; ///< All zeros until the input has been opened.
    int output_type;
    uint64_t clipped;
    MeterSummary meters;
    NoiseLevels noise; ///< Measured only for a report.
    Digest input_digest;
    Digest output_digest;
} Task;

/// Returns the word for an outcome.
const char* outcome_name(Outcome outcome);

Task* task_new(const char* input);
void task_free(void* task);

/// Returns what to call the input in a message.
const char* task_name(const Task* self);

void task_warn(Task* self, const char* format, ...) G_GNUC_PRINTF(2, 3);

#endif
