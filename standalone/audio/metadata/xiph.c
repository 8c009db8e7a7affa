#include "xiph.h"

#include "audio/flac.h"

#include <string.h>

#define MASK_KEY "WAVEFORMATEXTENSIBLE_CHANNEL_MASK"
#define PICTURE_KEY "METADATA_BLOCK_PICTURE"

uint32_t xiph_usual_mask(unsigned channels) {
    static const uint32_t masks[] = {0, 0, 0, 0x7, 0x33, 0x607, 0x60F, 0x70F, 0x63F};
    return channels < G_N_ELEMENTS(masks) ? masks[channels] : 0;
}

static void put_sized(GByteArray* to, const void* bytes, size_t size) {
    put_number(to, size, 4, BIG_END);
    g_byte_array_append(to, bytes, (guint)size);
}

GBytes* xiph_picture(uint8_t kind, const char* mime, const char* caption, Cursor data) {
    GByteArray* picture = g_byte_array_new();
    put_number(picture, kind, 4, BIG_END);
    put_sized(picture, mime, strlen(mime));
    put_sized(picture, caption, strlen(caption));
    put_zeros(picture, XIPH_PICTURE_MEASURES_BYTES);
    put_sized(picture, data.at, data.left);
    return g_byte_array_free_to_bytes(picture);
}

static void import_comment(Tags* tags, char* comment) {
    char* value = strchr(comment, '=');
    if (value == NULL) {
        tags_add(tags, "COMMENT", comment);
        return;
    }
    *value++ = '\0';
    if (g_ascii_strcasecmp(comment, MASK_KEY) == 0) {
        tags->channel_mask = (uint32_t)g_ascii_strtoull(value, NULL, 16);
    } else if (g_ascii_strcasecmp(comment, PICTURE_KEY) == 0) {
        size_t size = 0;
        void* picture = g_base64_decode(value, &size);
        g_ptr_array_add(tags->pictures, g_bytes_new_take(picture, size));
    } else {
        tags_add(tags, comment, value);
    }
}

bool xiph_import(Tags* tags, const Chunk* chunk) {
    if (chunk_is(chunk, CHUNK_PICTURE)) {
        g_ptr_array_add(tags->pictures, g_bytes_ref(chunk->body));
        return true;
    }
    Cursor cursor = cursor_on(chunk->body, LITTLE_END);
    if (chunk_is(chunk, CHUNK_MEDIA_TAG)) {
        g_autofree char* comment = cursor_text(&cursor, cursor.left);
        import_comment(tags, comment);
        return true;
    }
    if (!chunk_is(chunk, CHUNK_COMMENTS)) {
        return false;
    }
    cursor_take(&cursor, cursor_number(&cursor, 4));
    for (uint64_t left = cursor_number(&cursor, 4); left > 0 && cursor.left > 0; left--) {
        g_autofree char* comment = cursor_text(&cursor, cursor_number(&cursor, 4));
        import_comment(tags, comment);
    }
    return true;
}

static void export_layout(Tags* tags, Family family) {
    enum { BACK_PAIR = 0x30, SIDE_PAIR = 0x600, FRONT_THREE = 0x7 };
    const uint32_t mask = tags->channel_mask;
    const uint32_t usual = xiph_usual_mask(tags->channels);
    const bool goes_without_saying =
        tags->channels <= 2 ? (mask & ~(uint32_t)FRONT_THREE) == 0 : mask == usual;
    if (family == FAMILY_FLAC && !goes_without_saying) {
        g_autofree char* text = g_strdup_printf("0x%04X", mask);
        tags_add(tags, MASK_KEY, text);
    }
    // Ogg does not tell the two kinds of surround pair apart.
    if (family == FAMILY_FLAC || goes_without_saying || (mask ^ usual) == (BACK_PAIR | SIDE_PAIR)) {
        tags->channel_mask = 0;
    }
}

static void export_pictures(Tags* tags, Metadata* target) {
    for (size_t i = 0; i < tags->pictures->len; i++) {
        GBytes* picture = tags->pictures->pdata[i];
        const Cursor all = cursor_on(picture, BIG_END);
        if (target->family == FAMILY_OGG) {
            g_autofree char* text = g_base64_encode(all.at, all.left);
            tags_add(tags, PICTURE_KEY, text);
        } else if (all.left <= FLAC_MAX_BLOCK_BYTES) {
            metadata_add(target, CHUNK_PICTURE, g_bytes_ref(picture));
        } else {
            tags_lose(tags, "a picture of over 16 MiB");
        }
    }
    g_ptr_array_set_size(tags->pictures, 0);
}

static void put_string(GByteArray* to, const char* text) {
    put_number(to, strlen(text), 4, LITTLE_END);
    put_text(to, text);
}

void xiph_export(Tags* tags, Metadata* target) {
    target->channel_mask = tags->channel_mask;
    export_layout(tags, target->family);
    export_pictures(tags, target);
    GByteArray* body = g_byte_array_new();
    put_string(body, "Tacet");
    const size_t count_at = body->len;
    put_zeros(body, 4);
    uint64_t count = 0;
    for (size_t i = 0; i < tags->tags->len; i++) {
        const Tag* tag = tags_get(tags, i);
        g_autofree char* comment = g_strconcat(tag->key, "=", tag->value, NULL);
        if (target->family == FAMILY_FLAC &&
            body->len + 4 + strlen(comment) > FLAC_MAX_BLOCK_BYTES) {
            tags_lose(tags, "the %s tag", tag->key);
        } else {
            put_string(body, comment);
            count++;
        }
    }
    store_number(body->data + count_at, count, 4, LITTLE_END);
    metadata_add(target, CHUNK_COMMENTS, g_byte_array_free_to_bytes(body));
    g_array_set_size(tags->tags, 0);
}
