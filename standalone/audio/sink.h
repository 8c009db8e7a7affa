/// A file that appears under its name only when it is complete and on the disk.
///
/// The first failure sticks and later writes are skipped, so that one check at the end is enough.
#ifndef TACET_AUDIO_SINK_H
#define TACET_AUDIO_SINK_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Sink Sink;

/// Starts a file, which may take the place of another only if `replace` is set. "-" is standard
/// output; that, a named pipe and a device are written as they are. Returns NULL on failure.
Sink* sink_open(const char* path, bool replace, GError** error);

/// Tells whether sink_seek may be used.
bool sink_is_seekable(const Sink* self);

void sink_write(Sink* self, const void* bytes, size_t size);
void sink_seek(Sink* self, int64_t position);
int64_t sink_position(const Sink* self);
int64_t sink_size(const Sink* self);

/// Tells whether every write so far has succeeded.
bool sink_check(const Sink* self, GError** error);

/// Gives the file its name.
bool sink_commit(Sink* self, GError** error);

/// Discards the file unless it was committed. NULL is allowed.
void sink_free(Sink* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sink, sink_free)

#endif
