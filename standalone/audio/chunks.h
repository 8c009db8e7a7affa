/// The framing that WAV, RF64, W64, AIFF and CAF have in common: a name, a size and a body.
#ifndef TACET_AUDIO_CHUNKS_H
#define TACET_AUDIO_CHUNKS_H

#include "scan.h"

/// Walks the chunks of a file, or of a pipe as far as its samples.
void chunks_scan(Scan* scan, Source* source);

/// Appends a chunk's name. W64 lengthens four letters into a GUID.
void chunk_put_id(GByteArray* to, Family family, const char* id);

/// Appends one chunk, with its padding.
void chunk_put(GByteArray* to, Family family, const char* id, GBytes* body);

/// Returns the bytes that must follow `size` bytes to keep the next chunk aligned.
size_t chunk_padding(Family family, uint64_t size);

#endif
