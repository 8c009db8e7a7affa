/// Everything in a sound file but its samples, held as the file's own chunks.
///
/// Between two files of one family the chunks are copied as they are, known or not. Between
/// families they go through Tags.
#ifndef TACET_AUDIO_METADATA_H
#define TACET_AUDIO_METADATA_H

#include "audio/bytes.h"

/// A file with more than this beside its samples is refused.
#define METADATA_MAX_BYTES (256 << 20)
#define METADATA_MAX_CHUNKS 100000

typedef enum {
    FAMILY_OTHER,
    FAMILY_RIFF, ///< WAV and RF64.
    FAMILY_RIFX, ///< Big-endian WAV.
    FAMILY_W64,
    FAMILY_AIFF,
    FAMILY_CAF,
    FAMILY_FLAC,
    FAMILY_OGG,
    FAMILY_MPEG,
    FAMILY_MEDIA, ///< All others that FFmpeg reads or writes.
} Family;

/// Chunk names for the blocks of the families that do not name theirs.
#define CHUNK_COMMENTS "comments"
#define CHUNK_PICTURE "picture"
#define CHUNK_ID3 "ID3 "
#define CHUNK_ID3_V1 "ID3v1"
#define CHUNK_VIDEO "video" ///< Empty: it stands for pictures that only a movie can take.
#define CHUNK_APE "APE tag"
#define CHUNK_MEDIA_TAG "old tag" ///< KEY=value, as FFmpeg found it and will copy it.
#define CHUNK_ADDED_TAG "new tag" ///< KEY=value, for FFmpeg to add.

enum { CHUNK_ID_BYTES = 16 };

typedef struct {
    char id[CHUNK_ID_BYTES + 1]; ///< Four letters in most families; W64 has a GUID.
    GBytes* body;
    bool follows_audio;
} Chunk;

typedef struct {
    Family family;
    GArray* chunks;
    uint32_t channel_mask; ///< The speakers, as WAV numbers them; 0 if nothing is said.
    bool is_ambisonic;
    size_t size; ///< Of all the bodies.
} Metadata;

Metadata* metadata_new(Family family);

/// NULL is allowed.
void metadata_free(Metadata* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Metadata, metadata_free)

/// Appends a chunk, which takes `body`.
Chunk* metadata_add(Metadata* self, const char* id, GBytes* body);

/// Appends a copy of a chunk's name and place, which takes `body`.
void metadata_add_like(Metadata* self, const Chunk* chunk, GBytes* body);

/// Tells whether a chunk of this size stays within the limits.
bool metadata_has_room(const Metadata* self, uint64_t size);

const Chunk* metadata_chunk(const Metadata* self, size_t index);

/// Returns the first chunk whose name starts with `id`, or NULL.
const Chunk* metadata_find(const Metadata* self, const char* id);

/// Tells whether the chunk's name starts with `id`.
bool chunk_is(const Chunk* chunk, const char* id);

/// Returns the family of a libsndfile type.
Family family_of_type(int type);

/// Tells whether the family is WAV in any of its forms.
bool family_is_wav(Family family);

ByteOrder family_order(Family family);

#endif
