/// Finds sound files.
#ifndef TACET_AUDIO_LISTING_H
#define TACET_AUDIO_LISTING_H

#include <glib.h>

/// Lists the sound files under `paths`, which ends with NULL: each path in turn, and a folder's
/// whole tree sorted by name. A file named outright is always listed; in a folder, hidden files and
/// other extensions are passed over. Returns strings, or NULL if anything cannot be read.
GPtrArray* audio_list(const char* const* paths, GError** error);

/// All that lies under one path, but for hidden files. Each path starts with that one.
typedef struct {
    GPtrArray* files;  ///< As audio_list gives them.
    GPtrArray* others; ///< With other extensions.
    GPtrArray* unreadable;
    GArray* causes; ///< An errno value for each unreadable path.
} AudioListing;

AudioListing* audio_listing_new(const char* path);
void audio_listing_free(AudioListing* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioListing, audio_listing_free)

#endif
