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
/// output; that, a named pipe and a device are written as they are. Returns NULL on failure,
/// or if the file is an input (see inputs.h).
Sink* sink_open(const char* path, bool replace, GError** error);

/// Takes away any permission that others lack on `path`, as privacy_match does.
void sink_keep_as_private_as(Sink* self, const char* path);

/// Returns what to call the file in a message.
const char* sink_name(const Sink* self);

/// Tells whether sink_seek and sink_truncate may be used.
bool sink_is_seekable(const Sink* self);

/// Makes an empty stream seekable, by holding it in a temporary file until sink_release.
void sink_hold(Sink* self);

/// Sends a held stream on its way.
void sink_release(Sink* self);

void sink_write(Sink* self, const void* bytes, size_t size);
void sink_seek(Sink* self, int64_t position);
void sink_truncate(Sink* self, int64_t size);
int64_t sink_size(const Sink* self);

/// Tells whether every write so far has succeeded.
bool sink_check(const Sink* self, GError** error);

/// Returns a descriptor from which all that was written can be read, or -1 for a stream.
int sink_descriptor(Sink* self);

/// Gives the file its name without waiting for the disk. It stays open, as for a recording that
/// must outlive a crash; call this again to hand later writes to the system.
bool sink_publish(Sink* self, GError** error);

/// Hands all that was written to the system.
bool sink_flush(Sink* self, GError** error);

/// Waits until all that was written is on the disk.
bool sink_sync(Sink* self, GError** error);

/// Waits for the disk, and gives the file its name.
bool sink_commit(Sink* self, GError** error);

/// Discards the file unless it has its name. NULL is allowed.
void sink_free(Sink* self);

/// Removes every unfinished file, for a process about to die. No file is begun or named after this.
void sink_abandon_all(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sink, sink_free)

#endif
