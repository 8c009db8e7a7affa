/// Finds sound files.
#ifndef TACET_AUDIO_LISTING_H
#define TACET_AUDIO_LISTING_H

#include <glib.h>

/// Lists the sound files under `paths`, which ends with NULL: each path in turn, and a folder's
/// whole tree sorted by name. A file named outright is always listed; in a folder, hidden files and
/// other extensions are passed over. Returns strings, or NULL if anything cannot be read.
GPtrArray* audio_list(const char* const* paths, GError** error);

/// Adds the sound files under one path to `files`, as audio_list does, but goes on past what it
/// cannot read, and adds a message for each such thing to `problems`.
void audio_list_into(const char* path, GPtrArray* files, GPtrArray* problems);

#endif
