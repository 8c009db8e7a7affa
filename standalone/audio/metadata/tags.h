/// Metadata on its way from one family of files to another. An exporter takes out what it stores,
/// and what is left at the end is named as lost.
#ifndef TACET_AUDIO_TAGS_H
#define TACET_AUDIO_TAGS_H

#include "metadata.h"

typedef struct {
    char* key; ///< As Vorbis comments name it.
    char* value;
} Tag;

typedef struct {
    uint32_t frame;
    char* label;
} Marker;

typedef struct {
    GArray* tags;
    GHashTable* seen;    ///< Each "KEY=value" so far.
    GPtrArray* pictures; ///< GBytes, laid out as in FLAC.
    GArray* markers;
    GBytes* id3; ///< The source's own ID3v2 tag, if the target can hold it whole.
    uint32_t channel_mask;
    unsigned channels;
    Family target;
    GPtrArray* lost;
} Tags;

/// What each family calls a tag.
typedef enum { NAME_VORBIS, NAME_RIFF, NAME_ID3, NAME_AIFF, NAME_CAF, NAME_COUNT } Naming;

/// Returns what one naming calls a tag of another, in any letter case, or NULL.
const char* tag_translate(const char* name, Naming from, Naming to);

/// Tells whether a tag describes the samples, as a replay gain does.
bool tag_is_stale(const char* key);

Tags tags_make(unsigned channels, Family target, GPtrArray* lost);
void tags_clear(Tags* self);

/// Copies a tag in, unless it is empty, stale or there already.
void tags_add(Tags* self, const char* key, const char* value);

const Tag* tags_get(const Tags* self, size_t index);

/// Returns the first value of a key, or NULL.
const char* tags_find(const Tags* self, const char* key);

/// Removes the tag that tags_find has found.
void tags_remove(Tags* self, const char* key);

/// Adds a marker, which takes `label`.
void tags_add_marker(Tags* self, uint64_t frame, char* label);

void tags_lose(Tags* self, const char* format, ...) G_GNUC_PRINTF(2, 3);
void tags_lose_the_rest(Tags* self);

#endif
