/// WAV's tags and cues.
#ifndef TACET_AUDIO_RIFF_H
#define TACET_AUDIO_RIFF_H

#include "tags.h"

/// Returns false if the chunk has no meaning as tags.
bool riff_import(Tags* tags, const Chunk* chunk, const Metadata* source);

/// Leaves the tags in place if an ID3 chunk is needed to hold them all.
void riff_export(Tags* tags, Metadata* target);

#endif
