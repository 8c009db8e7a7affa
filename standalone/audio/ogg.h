/// Ogg files: whether they are whole, and their comments, of which FFmpeg merges any that share a
/// key.
#ifndef TACET_AUDIO_OGG_H
#define TACET_AUDIO_OGG_H

#include "scan.h"
#include "sink.h"

void ogg_scan(Scan* scan, Source* source);

/// Passes an encoder's stream on to a sink with other comments and another serial number.
typedef struct OggRetagger OggRetagger;

OggRetagger* ogg_retagger_new(Sink* sink, GBytes* comments, uint32_t serial);
void ogg_retagger_write(OggRetagger* self, const void* bytes, size_t size);

/// NULL is allowed.
void ogg_retagger_free(OggRetagger* self);

#endif
