/// Opens libsndfile on bytes that come from, or go to, somewhere other than a path.
#ifndef TACET_AUDIO_CODEC_H
#define TACET_AUDIO_CODEC_H

#include <glib.h>
#include <sndfile.h>
#include <stdbool.h>

/// The part of a virtual file that libsndfile moves about in. Put it first in the struct that the
/// transfer function is given.
typedef struct {
    int64_t position;
    int64_t size;
} CodecFile;

/// Moves about in a CodecFile, as lseek does.
sf_count_t codec_seek(sf_count_t offset, int whence, void* data);

/// Opens for reading. On failure, returns NULL and blames the file called `name`.
SNDFILE* codec_open_decoder(CodecFile* file, sf_vio_read read, SF_INFO* info, const char* name,
                            GError** error);

/// Opens for writing, likewise.
SNDFILE* codec_open_encoder(CodecFile* file, sf_vio_write write, SF_INFO* info, const char* name,
                            GError** error);

#endif
