/// Reads a sound file from start to end in bounded memory.
#ifndef TACET_AUDIO_READER_H
#define TACET_AUDIO_READER_H

#include "format.h"
#include "media/media.h"
#include "metadata/metadata.h"

typedef struct AudioReader AudioReader;

/// Opens a file, or standard input for "-". Returns NULL on failure. A pipe of plain WAV is read as
/// it comes; any other is first copied to a temporary file.
AudioReader* audio_reader_open(const char* path, GError** error);

/// Like audio_reader_open, for any sound track, counting from 0. If it `rewinds`, any pipe is
/// copied.
AudioReader* audio_reader_open_track(const char* path, unsigned track, bool rewinds,
                                     GError** error);

/// Opens the same file again, at any track. It must not be a pipe.
AudioReader* audio_reader_open_another(const AudioReader* first, unsigned track, GError** error);

/// Tells whether it is being read as it arrives.
bool audio_reader_is_pipe(const AudioReader* self);

unsigned audio_reader_track(const AudioReader* self);
unsigned audio_reader_tracks(const AudioReader* self);

/// Returns the mean bits a second of a lossy track, or 0. Call it before reading.
int64_t audio_reader_bit_rate(AudioReader* self);

/// Returns the track, if the rest of its file can be copied to a movie. A rewind replaces it.
const MediaReader* audio_reader_movie(const AudioReader* self);

const AudioFormat* audio_reader_format(const AudioReader* self);
const Metadata* audio_reader_metadata(const AudioReader* self);

/// Reads up to `count` interleaved frames, full scale 1.0, with speakers in WAV's order. Returns
/// fewer only at the end.
size_t audio_reader_read(AudioReader* self, double* frames, size_t count);

/// Reads on to a later frame, or to the end.
void audio_reader_skip_to(AudioReader* self, int64_t frame);

/// Goes back to the first frame.
bool audio_reader_rewind(AudioReader* self, GError** error);

/// Returns about how much has been read, from 0 to 1; 0 if there is no telling.
double audio_reader_progress(const AudioReader* self);

/// Tells whether every read from the disk or the pipe has succeeded.
bool audio_reader_check(const AudioReader* self, GError** error);

/// Says what is damaged or missing, such as "truncated", for the caller to free, or returns NULL.
/// Damaged frames are read as silence. Some damage shows only once reading has ended.
char* audio_reader_damage(const AudioReader* self);

/// Tells whether the header's length was wrong, and the file's own was used.
bool audio_reader_was_unfinished(const AudioReader* self);

/// NULL is allowed.
void audio_reader_free(AudioReader* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioReader, audio_reader_free)

#endif
