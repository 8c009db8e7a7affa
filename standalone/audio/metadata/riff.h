/// WAV's INFO tags, cues, and broadcast chunks.
#ifndef TACET_AUDIO_RIFF_H
#define TACET_AUDIO_RIFF_H

#include "tags.h"

uint32_t riff_channel_mask(const Metadata* metadata);

/// Returns the chunk's body, less any loudness figures if it is bext or iXML.
GBytes* riff_refreshed(const Chunk* chunk);

/// Returns false if the chunk has no meaning as tags.
bool riff_import(Tags* tags, const Chunk* chunk, const Metadata* source);

/// Leaves the tags in place if an ID3 chunk is needed to hold them all.
void riff_export(Tags* tags, Metadata* target);

#endif
