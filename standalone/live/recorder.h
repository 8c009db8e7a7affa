/// Writes the ring's frames to files or a pipe, on a thread of its own.
#ifndef TACET_LIVE_RECSTREAM_H
#define TACET_LIVE_RECSTREAM_H

#include "live/recording.h"
#include "live/ring.h"

#include <glib.h>
#include <stdbool.h>

typedef struct Recorder Recorder;

/// Starts to empty a prepared ring, whose audio is at `rate_hz`. Returns NULL on failure.
Recorder* recorder_start(const Recording* recording, Ring* ring, unsigned rate_hz, GError** error);

/// Lets it take the ring's frames up to this count of all that were pushed. It takes no others.
void recorder_release(Recorder* self, uint64_t frames);

/// Asks it to write what has been released and then finish the files.
void recorder_finish(Recorder* self);

/// Returns a descriptor that can be read once the thread has finished or failed.
int recorder_descriptor(const Recorder* self);

bool recorder_has_ended(const Recorder* self);

/// Frees a recorder that has ended. Returns false if it failed; its files then hold what came
/// before the failure.
bool recorder_free(Recorder* self, GError** error);

#endif
