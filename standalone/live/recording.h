/// What is to be recorded, where, and in which format.
#ifndef TACET_LIVE_RECORDING_H
#define TACET_LIVE_RECORDING_H

#include <stdbool.h>

typedef enum { TRACK_CLEAN, TRACK_RAW, TRACK_COUNT } Track;

typedef struct {
    const char* paths[TRACK_COUNT]; ///< NULL leaves a track out; "-" is standard output.
    int encoding;                   ///< Such as SF_FORMAT_PCM_16; 0 chooses by the path.
    bool is_headerless;
    bool replace;
    unsigned rate_hz; ///< 0 keeps the ring's.
} Recording;

/// Returns EXIT_DONE if the recording looks possible. Otherwise says why not, and returns the
/// status to exit with.
int recording_check(const Recording* self);

/// Tells whether a track goes to a pipe or the like, where a program waits for it.
bool recording_has_reader(const Recording* self);

/// Returns libsndfile's type for the path, or 0 if it is not one that a kill would leave playable.
int recording_type(const Recording* self, const char* path);

#endif
