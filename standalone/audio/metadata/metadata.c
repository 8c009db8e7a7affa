#include "metadata.h"

#include "audio/format.h"

static void clear_chunk(void* chunk) {
    g_bytes_unref(((Chunk*)chunk)->body);
}

Metadata* metadata_new(Family family) {
    Metadata* self = g_new0(Metadata, 1);
    self->family = family;
    self->chunks = g_array_new(FALSE, TRUE, sizeof(Chunk));
    g_array_set_clear_func(self->chunks, clear_chunk);
    return self;
}

void metadata_free(Metadata* self) {
    if (self != NULL) {
        g_array_unref(self->chunks);
        g_free(self);
    }
}

Chunk* metadata_add(Metadata* self, const char* id, GBytes* body) {
    Chunk chunk = {.body = body};
    g_strlcpy(chunk.id, id, sizeof chunk.id);
    g_array_append_val(self->chunks, chunk);
    self->size += g_bytes_get_size(body);
    return &g_array_index(self->chunks, Chunk, self->chunks->len - 1);
}

void metadata_add_like(Metadata* self, const Chunk* chunk, GBytes* body) {
    Chunk* added = metadata_add(self, "", body);
    *added = *chunk;
    added->body = body;
}

bool metadata_has_room(const Metadata* self, uint64_t size) {
    return self->chunks->len < METADATA_MAX_CHUNKS && size <= METADATA_MAX_BYTES &&
           self->size + size <= METADATA_MAX_BYTES;
}

const Chunk* metadata_chunk(const Metadata* self, size_t index) {
    return &g_array_index(self->chunks, Chunk, index);
}

const Chunk* metadata_find(const Metadata* self, const char* id) {
    for (size_t i = 0; i < self->chunks->len; i++) {
        if (chunk_is(metadata_chunk(self, i), id)) {
            return metadata_chunk(self, i);
        }
    }
    return NULL;
}

bool chunk_is(const Chunk* chunk, const char* id) {
    return g_str_has_prefix(chunk->id, id);
}

Family family_of_type(int type) {
    switch (type & SF_FORMAT_TYPEMASK) {
    case SF_FORMAT_WAV:
    case SF_FORMAT_WAVEX:
    case SF_FORMAT_RF64:
        return (type & SF_FORMAT_ENDMASK) == SF_ENDIAN_BIG ? FAMILY_RIFX : FAMILY_RIFF;
    case SF_FORMAT_W64:
        return FAMILY_W64;
    case SF_FORMAT_AIFF:
        return FAMILY_AIFF;
    case SF_FORMAT_CAF:
        return FAMILY_CAF;
    case SF_FORMAT_FLAC:
        return FAMILY_FLAC;
    case SF_FORMAT_OGG:
        return FAMILY_OGG;
    case SF_FORMAT_MPEG:
    case AUDIO_ADTS:
        return FAMILY_MPEG;
    default:
        return type >= AUDIO_M4A ? FAMILY_MEDIA : FAMILY_OTHER;
    }
}

bool family_is_wav(Family family) {
    return family == FAMILY_RIFF || family == FAMILY_RIFX || family == FAMILY_W64;
}

ByteOrder family_order(Family family) {
    return family == FAMILY_RIFF || family == FAMILY_W64 ? LITTLE_END : BIG_END;
}
