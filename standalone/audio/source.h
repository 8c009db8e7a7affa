/// The bytes of an input, whether it is a file or a pipe.
///
/// A pipe's bytes are kept in memory while its header is read, so that they can be read in any
/// order. After that it is either streamed or spooled.
#ifndef TACET_AUDIO_SOURCE_H
#define TACET_AUDIO_SOURCE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int descriptor;
    int64_t size;     ///< INT64_MAX for a pipe.
    GByteArray* head; ///< NULL unless this is a pipe.
    bool is_streaming;
    int failure; ///< The errno value of the first failure.
} Source;

/// Opens a path, or standard input for "-". Close it even if this fails.
bool source_open(Source* self, const char* path);

/// Reads up to `size` bytes; fewer only at the end or on failure.
size_t source_read(Source* self, int64_t position, void* bytes, size_t size);

/// Returns the bytes that source_read gives.
GBytes* source_read_bytes(Source* self, int64_t position, size_t size);

/// Tells whether `text`, of at most 16 bytes, stands at this position.
bool source_has_text(Source* self, int64_t position, const char* text);

/// Returns a second handle on a source that is not a pipe.
Source source_duplicate(const Source* self);

/// Returns a descriptor of a file in TMPDIR that has no name, or -1.
int open_temporary(void);

bool source_is_pipe(const Source* self);

/// Stops keeping a pipe's bytes. From now on each read must start where the last one ended.
void source_stream(Source* self);

/// Turns a pipe into a temporary file that holds all of it.
bool source_spool(Source* self);

void source_close(Source* self);

#endif
