/// Broadcast WAV's bext and iXML chunks.
#ifndef TACET_AUDIO_BROADCAST_H
#define TACET_AUDIO_BROADCAST_H

#include "tags.h"

/// Returns the chunk's body, less any loudness figures if it is bext or iXML. Adds the line
/// `history`, unless that is NULL, to the coding history of a bext.
GBytes* broadcast_refreshed(const Chunk* chunk, const char* history);

/// Adds the line to a coding history that is held as a tag, or that a time reference implies.
void broadcast_extend_history(Tags* tags, const char* history);

/// Makes a tag of each field of a bext chunk. Returns false if the chunk is cut short.
bool broadcast_import(Tags* tags, Cursor bext);

/// Makes a bext chunk of the tags that fit in one, if they give a time reference.
void broadcast_export(Tags* tags, Metadata* target);

#endif
