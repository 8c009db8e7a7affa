/// Reads a sound file from start to end in bounded memory.
#ifndef TACET_AUDIO_READER_H
#define TACET_AUDIO_READER_H

#include "format.h"

#include <glib.h>

typedef struct AudioReader AudioReader;

/// Opens a file, or standard input for "-". Returns NULL on failure.
AudioReader* audio_reader_open(const char* path, GError** error);

const AudioFormat* audio_reader_format(const AudioReader* self);

/// Reads up to `count` interleaved frames, full scale 1.0. Returns fewer only at the end.
size_t audio_reader_read(AudioReader* self, double* frames, size_t count);

/// Once reading has ended, tells whether it reached the true end of the recording.
bool audio_reader_check(const AudioReader* self, GError** error);

/// NULL is allowed.
void audio_reader_free(AudioReader* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioReader, audio_reader_free)

#endif
