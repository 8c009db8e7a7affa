/// Tells music from speech and noise, by its held notes.
///
/// The peaks of a spectrum are compared with those a sixth of a second later. A voice has moved on
/// by then, and noise has no peaks. Hum keeps its own for good, so what never changes is left out.
#ifndef TACET_FILE_MUSIC_H
#define TACET_FILE_MUSIC_H

#include "audio/format.h"

#include <stddef.h>

typedef struct MusicDetector MusicDetector;

/// Returns NULL for a recording too short to judge.
MusicDetector* music_detector_new(const AudioFormat* format);

void music_detector_hear(MusicDetector* self, const double* frames, size_t count);
bool music_detector_is_convinced(const MusicDetector* self);

/// NULL is allowed.
void music_detector_free(MusicDetector* self);

#endif
