/// Finds sound files.
#ifndef TACET_AUDIO_LISTING_H
#define TACET_AUDIO_LISTING_H

#include <glib.h>
#include <stdbool.h>

/// Lists the sound files under `paths`, which ends with NULL: each path in turn, and a folder's
/// whole tree sorted by name. A file named outright is always listed; in a folder, hidden files and
/// other extensions are passed over. Returns strings, or NULL if anything cannot be read.
GPtrArray* audio_list(const char* const* paths, GError** error);

/// Something under a folder that is not listed as sound.
typedef struct {
    char* path;
    const char* reason;
    bool is_unreadable;
} Omission;

/// All that lies under one path. Each path starts with that one.
typedef struct {
    GPtrArray* files; ///< As audio_list gives them.
    GArray* omissions;
} AudioListing;

AudioListing* audio_listing_new(const char* path);
void audio_listing_free(AudioListing* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioListing, audio_listing_free)

#endif
