/// Reads a sound file from start to end in bounded memory.
#ifndef TACET_AUDIO_READER_H
#define TACET_AUDIO_READER_H

#include "format.h"
#include "metadata/metadata.h"

typedef struct AudioReader AudioReader;

/// Opens a file, or standard input for "-". Returns NULL on failure. A pipe of plain WAV is read as
/// it comes; any other is first copied to a temporary file.
AudioReader* audio_reader_open(const char* path, GError** error);

/// Like audio_reader_open, but any pipe is copied, so that audio_reader_rewind works.
AudioReader* audio_reader_open_rewindable(const char* path, GError** error);

const AudioFormat* audio_reader_format(const AudioReader* self);
const Metadata* audio_reader_metadata(const AudioReader* self);

/// Reads up to `count` interleaved frames, full scale 1.0, with speakers in WAV's order. Returns
/// fewer only at the end.
size_t audio_reader_read(AudioReader* self, double* frames, size_t count);

/// Goes back to the first frame.
bool audio_reader_rewind(AudioReader* self, GError** error);

/// Returns about how much has been read, from 0 to 1; 0 if there is no telling.
double audio_reader_progress(const AudioReader* self);

/// Tells whether every read from the disk or the pipe has succeeded.
bool audio_reader_check(const AudioReader* self, GError** error);

/// Says why less is read than was recorded, such as "truncated", or returns NULL. Some damage shows
/// only once reading has ended.
const char* audio_reader_damage(const AudioReader* self);

/// Adds a sentence to `warnings` for each oddity that did not stop the reading.
void audio_reader_list_oddities(const AudioReader* self, GPtrArray* warnings);

/// NULL is allowed.
void audio_reader_free(AudioReader* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioReader, audio_reader_free)

#endif
