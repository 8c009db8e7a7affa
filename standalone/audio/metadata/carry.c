#include "carry.h"

#include "apple.h"
#include "audio/wav.h"
#include "broadcast.h"
#include "id3.h"
#include "riff.h"
#include "xiph.h"

/// Peaks, waveform overviews, checksums, signatures and gains; then what describes the encoding.
static const char* const dropped_chunks[] = {"PEAK", "peak", "levl", "ovwf", "ovvw", "LGWV", "DGDA",
                                             "MD5 ", "hash", "C2PA", "rgad", "ds64", "COMM", "FVER",
                                             "desc", "kuki", "pakt", "mext", NULL};

/// These mean nothing outside their own family.
static const char* const framing_chunks[] = {"fmt ", "fact", "JUNK", "junk",
                                             "PAD ", "FLLR", "free", NULL};

static bool is_among(const Chunk* chunk, const char* const* ids) {
    while (*ids != NULL && !chunk_is(chunk, *ids)) {
        ids++;
    }
    return *ids != NULL;
}

static bool is_id3(const Chunk* chunk) {
    return chunk_is(chunk, CHUNK_ID3) || chunk_is(chunk, "id3 ");
}

static bool can_copy(const Chunk* chunk, Family source, Family target) {
    if (source != target || target == FAMILY_OTHER || chunk_is(chunk, "data") ||
        chunk_is(chunk, "SSND") || chunk_is(chunk, CHUNK_APE) || chunk_is(chunk, CHUNK_COMMENTS)) {
        return false;
    }
    if (chunk_is(chunk, CHUNK_VIDEO)) {
        return target == FAMILY_MEDIA;
    }
    return chunk_is(chunk, CHUNK_ID3_V1) ? target == FAMILY_MPEG
                                         : !is_id3(chunk) || id3_suits(target);
}

static GBytes* refreshed(const Chunk* chunk, const char* history) {
    return is_id3(chunk) ? id3_refreshed(chunk->body) : broadcast_refreshed(chunk, history);
}

static bool import(Tags* tags, const Chunk* chunk, const Metadata* source) {
    if (is_id3(chunk) || chunk_is(chunk, CHUNK_ID3_V1)) {
        return id3_import(tags, chunk);
    }
    if (family_is_wav(source->family)) {
        return riff_import(tags, chunk, source);
    }
    if (source->family == FAMILY_AIFF || source->family == FAMILY_CAF) {
        return apple_import(tags, chunk);
    }
    return xiph_import(tags, chunk);
}

static void lose_chunk(Tags* tags, const Chunk* chunk, Family family) {
    const bool has_codes = family_is_wav(family) || family == FAMILY_AIFF || family == FAMILY_CAF;
    g_autofree char* id = g_strescape(chunk->id, NULL);
    tags_lose(tags, has_codes ? "the %.4s chunk" : "the %s", id);
}

static void export_for_media(Tags* tags, Metadata* target) {
    for (size_t i = 0; i < tags->tags->len; i++) {
        char* tag = g_strconcat(tags_get(tags, i)->key, "=", tags_get(tags, i)->value, NULL);
        metadata_add(target, CHUNK_ADDED_TAG, g_bytes_new_take(tag, strlen(tag) + 1));
    }
    g_array_set_size(tags->tags, 0);
    target->channel_mask = tags->channel_mask;
    tags->channel_mask = 0;
}

static void export(Tags* tags, Metadata* target) {
    switch (target->family) {
    case FAMILY_RIFF:
    case FAMILY_RIFX:
    case FAMILY_W64:
        riff_export(tags, target);
        break;
    case FAMILY_AIFF:
    case FAMILY_CAF:
        apple_export(tags, target);
        break;
    case FAMILY_FLAC:
    case FAMILY_OGG:
        xiph_export(tags, target);
        break;
    case FAMILY_MEDIA:
        export_for_media(tags, target);
        break;
    default:
        break;
    }
    if (id3_suits(target->family)) {
        id3_export(tags, target);
    }
}

Metadata* metadata_carry(const Metadata* source, unsigned channels, Family target,
                         const char* history, GPtrArray* lost) {
    Metadata* result = metadata_new(target);
    Tags tags = tags_make(channels, target, lost);
    if (family_is_wav(source->family)) {
        tags.channel_mask = wav_format(source).channel_mask;
    } else if (source->family == FAMILY_FLAC) {
        tags.channel_mask = xiph_usual_mask(channels);
    } else {
        tags.channel_mask = source->channel_mask;
    }
    result->is_ambisonic = source->is_ambisonic;
    for (size_t i = 0; i < source->chunks->len; i++) {
        const Chunk* chunk = metadata_chunk(source, i);
        if (is_among(chunk, dropped_chunks)) {
            continue;
        }
        if (can_copy(chunk, source->family, target)) {
            metadata_add_like(result, chunk, refreshed(chunk, history));
        } else if (!is_among(chunk, framing_chunks) && !import(&tags, chunk, source)) {
            lose_chunk(&tags, chunk, source->family);
        }
    }
    broadcast_extend_history(&tags, history);
    export(&tags, result);
    tags_lose_the_rest(&tags);
    tags_clear(&tags);
    return result;
}
