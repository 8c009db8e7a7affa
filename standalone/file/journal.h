/// Remembers which outputs were made from which input and settings, so that a batch can resume.
///
/// Each line of a hidden file in the output folder is one checksum, taken over the settings and the
/// contents of the input and the output. It names no file, so trees can be moved and merged.
#ifndef TACET_FILE_JOURNAL_H
#define TACET_FILE_JOURNAL_H

#include "task.h"

typedef struct Journal Journal;

/// What an output is to the input that it was made from.
typedef struct {
    Product product;
    bool is_whole; ///< The input was not truncated.
    Digest input;
    Digest output;
} Entry;

/// Tells whether any earlier run has written to the request's output folder.
bool journal_exists(const Request* request);

Journal* journal_open(const Request* request);

/// Tells whether an earlier run with these settings made the entry. Safe on many threads.
bool journal_has(const Journal* self, const Entry* entry);

/// Safe on many threads, and in many processes.
bool journal_add(const Journal* self, const Entry* entry, GError** error);

/// NULL is allowed.
void journal_free(Journal* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

#endif
