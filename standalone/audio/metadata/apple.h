/// The text, markers and channel layouts of AIFF and CAF.
#ifndef TACET_AUDIO_APPLE_H
#define TACET_AUDIO_APPLE_H

#include "tags.h"

/// Returns false if the chunk has no meaning as tags.
bool apple_import(Tags* tags, const Chunk* chunk);

/// Leaves an AIFF's tags in place, for its ID3 chunk.
void apple_export(Tags* tags, Metadata* target);

#endif
