/// ID3 tags, which MP3, WAV and AIFF files all carry.
#ifndef TACET_AUDIO_ID3_H
#define TACET_AUDIO_ID3_H

#include "tags.h"

/// Tells whether files of a family can hold an ID3v2 tag.
bool id3_suits(Family family);

/// Returns the tag less any replay gain; byte for byte if it has none.
GBytes* id3_refreshed(GBytes* bytes);

/// Returns false if the tag cannot be read.
bool id3_import(Tags* tags, const Chunk* chunk);

void id3_export(Tags* tags, Metadata* target);

#endif
