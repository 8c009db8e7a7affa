/// Writes the ring's frames to files or a pipe, on a thread of its own.
#ifndef TACET_LIVE_RECORDER_H
#define TACET_LIVE_RECORDER_H

#include "live/ring.h"

#include <glib.h>
#include <stdbool.h>

typedef enum { TRACK_CLEAN, TRACK_RAW, TRACK_COUNT } Track;

typedef struct {
    const char* paths[TRACK_COUNT]; ///< NULL leaves a track out; "-" is standard output.
    int encoding;                   ///< Such as SF_FORMAT_PCM_16; 0 chooses by the path.
    bool is_headerless;
    bool replace;
    unsigned rate_hz; ///< 0 keeps the ring's.
} Recording;

typedef struct Recorder Recorder;

/// Returns EXIT_DONE if the recording looks possible. Otherwise says why not, and returns the
/// status to exit with.
int recording_check(const Recording* self);

/// Starts to empty a prepared ring, whose audio is at `rate_hz`.
Recorder* recorder_start(const Recording* recording, Ring* ring, unsigned rate_hz);

/// Asks it to write what the ring still holds and then finish the files.
void recorder_finish(Recorder* self);

/// Returns a descriptor that can be read once the thread has finished or failed.
int recorder_descriptor(const Recorder* self);

bool recorder_has_ended(const Recorder* self);

/// Frees a recorder that has ended. Returns false if it failed; its files then hold what came
/// before the failure.
bool recorder_free(Recorder* self, GError** error);

#endif
