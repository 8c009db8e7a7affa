/// Vorbis comments and pictures, as FLAC, Vorbis and Opus all store them.
#ifndef TACET_AUDIO_XIPH_H
#define TACET_AUDIO_XIPH_H

#include "tags.h"

enum { XIPH_PICTURE_MEASURES_BYTES = 16 };

/// Returns the speakers that so many channels stand for when a file says nothing.
uint32_t xiph_usual_mask(unsigned channels);

/// Lays out a picture as FLAC does.
GBytes* xiph_picture(uint8_t kind, const char* mime, const char* caption, Cursor data);

/// Returns false if the chunk has no meaning as tags.
bool xiph_import(Tags* tags, const Chunk* chunk);

void xiph_export(Tags* tags, Metadata* target);

#endif
