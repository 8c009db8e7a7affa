/// Remembers which outputs were made from which input and settings, so that a batch can resume.
///
/// A hidden file in the output folder has two lines for each output: a checksum over the settings
/// and the contents of the input and the output, and the output's own checksum. It names no file,
/// so trees can be moved and merged. Every call is safe on many threads and in many processes.
#ifndef TACET_FILE_JOURNAL_H
#define TACET_FILE_JOURNAL_H

#include "task.h"

#define JOURNAL_NAME ".tacet-finished"

typedef struct Journal Journal;

/// What an output is to the input that it was made from.
typedef struct {
    Product product;
    bool is_whole; ///< The input was not truncated.
    Digest input;
    Digest output;
} Entry;

typedef enum { ORIGIN_UNKNOWN, ORIGIN_TRUNCATED_INPUT, ORIGIN_WHOLE_INPUT } Origin;

Journal* journal_open(const Request* request);

/// Tells whether a run with these settings made the entry, whose `is_whole` is not looked at.
Origin journal_origin(Journal* self, Entry entry);

/// Tells whether any run, with any settings, made a file with this checksum.
bool journal_has_output(Journal* self, const Digest* output);

bool journal_add(const Journal* self, const Entry* entry, GError** error);

/// Keeps other runs off the output called `name` until the caller closes `*lock`, which may be -1.
/// Returns false if another run has it, unless it `waits`.
bool journal_lock(const Journal* self, const char* name, bool waits, int* lock);

/// NULL is allowed.
void journal_free(Journal* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

#endif
