#include "apple.h"

#include <string.h>

/// The upper half of a Core Audio layout tag. Its bitmap numbers speakers as WAV does.
enum {
    LAYOUT_BITMAP = 1,
    LAYOUT_MONO = 100,
    LAYOUT_STEREO = 101,
    LAYOUT_QUAD = 108,
    LAYOUT_5_1 = 121
};
enum { MOST_MARKERS = INT16_MAX, MOST_LABEL_BYTES = UINT8_MAX };

static bool import_layout(Tags* tags, Cursor* cursor) {
    const uint64_t layout = cursor_number(cursor, 4) >> 16U;
    switch (layout) {
    case LAYOUT_BITMAP:
        tags->channel_mask = (uint32_t)cursor_number(cursor, 4);
        return true;
    case LAYOUT_QUAD:
        tags->channel_mask = 0x33;
        return true;
    case LAYOUT_5_1:
        tags->channel_mask = 0x3F;
        return true;
    default:
        return layout == LAYOUT_MONO || layout == LAYOUT_STEREO;
    }
}

static void import_markers(Tags* tags, Cursor* cursor) {
    for (uint64_t left = cursor_number(cursor, 2); left > 0 && cursor->left >= 7; left--) {
        cursor_take(cursor, 2);
        const uint64_t frame = cursor_number(cursor, 4);
        const uint64_t length = cursor_number(cursor, 1);
        tags_add_marker(tags, frame, cursor_text(cursor, length));
        cursor_take(cursor, (length + 1) % 2);
    }
}

static char* next_string(Cursor* cursor) {
    const size_t length = cursor->left > 0 ? strnlen((const char*)cursor->at, cursor->left) : 0;
    return cursor_text(cursor, MIN(length + 1, cursor->left));
}

static void import_caf_info(Tags* tags, Cursor* cursor) {
    for (uint64_t left = cursor_number(cursor, 4); left > 0 && cursor->left > 0; left--) {
        g_autofree char* name = next_string(cursor);
        g_autofree char* value = next_string(cursor);
        const char* key = tag_translate(name, NAME_CAF, NAME_VORBIS);
        tags_add(tags, key != NULL ? key : name, value);
    }
}

static void import_comments(Tags* tags, Cursor* cursor) {
    for (uint64_t left = cursor_number(cursor, 2); left > 0 && cursor->left > 0; left--) {
        cursor_take(cursor, 6);
        const uint64_t length = cursor_number(cursor, 2);
        g_autofree char* text = cursor_text(cursor, length + length % 2);
        tags_add(tags, "COMMENT", text);
    }
}

bool apple_import(Tags* tags, const Chunk* chunk) {
    Cursor cursor = cursor_on(chunk->body, BIG_END);
    const char* key = tag_translate(chunk->id, NAME_AIFF, NAME_VORBIS);
    if (key != NULL) {
        g_autofree char* value = cursor_text(&cursor, cursor.left);
        tags_add(tags, key, value);
    } else if (chunk_is(chunk, "COMT")) {
        import_comments(tags, &cursor);
    } else if (chunk_is(chunk, "MARK")) {
        import_markers(tags, &cursor);
    } else if (chunk_is(chunk, "info")) {
        import_caf_info(tags, &cursor);
    } else if (chunk_is(chunk, "INST")) {
        tags_lose(tags, "loops");
    } else {
        return (chunk_is(chunk, "CHAN") || chunk_is(chunk, "chan")) && import_layout(tags, &cursor);
    }
    return true;
}

static void export_layout(Tags* tags, Metadata* target) {
    GByteArray* body = g_byte_array_new();
    put_number(body, (uint64_t)LAYOUT_BITMAP << 16U, 4, BIG_END);
    put_number(body, tags->channel_mask, 4, BIG_END);
    put_zeros(body, 4);
    metadata_add(target, target->family == FAMILY_AIFF ? "CHAN" : "chan",
                 g_byte_array_free_to_bytes(body));
    tags->channel_mask = 0;
}

static void export_markers(Tags* tags, Metadata* target) {
    const guint count = MIN(tags->markers->len, MOST_MARKERS);
    GByteArray* body = g_byte_array_new();
    put_number(body, count, 2, BIG_END);
    for (size_t i = 0; i < count; i++) {
        const Marker* marker = &g_array_index(tags->markers, Marker, i);
        const char* end = NULL;
        g_utf8_validate_len(marker->label, strnlen(marker->label, MOST_LABEL_BYTES), &end);
        const guint length = (guint)(end - marker->label);
        if (*end != '\0') {
            tags_lose(tags, "the ends of long cue labels");
        }
        put_number(body, i + 1, 2, BIG_END);
        put_number(body, marker->frame, 4, BIG_END);
        put_number(body, length, 1, BIG_END);
        g_byte_array_append(body, (const uint8_t*)marker->label, length);
        put_zeros(body, (length + 1) % 2);
    }
    metadata_add(target, "MARK", g_byte_array_free_to_bytes(body));
    g_array_remove_range(tags->markers, 0, count);
}

static void export_caf_info(Tags* tags, Metadata* target) {
    GByteArray* body = g_byte_array_new();
    put_number(body, tags->tags->len, 4, BIG_END);
    for (size_t i = 0; i < tags->tags->len; i++) {
        const Tag* tag = tags_get(tags, i);
        const char* name = tag_translate(tag->key, NAME_VORBIS, NAME_CAF);
        put_text(body, name != NULL ? name : tag->key);
        put_zeros(body, 1);
        put_text(body, tag->value);
        put_zeros(body, 1);
    }
    metadata_add(target, "info", g_byte_array_free_to_bytes(body));
    g_array_set_size(tags->tags, 0);
}

void apple_export(Tags* tags, Metadata* target) {
    if (tags->channel_mask != 0) {
        export_layout(tags, target);
    }
    if (target->family == FAMILY_AIFF && tags->markers->len > 0) {
        export_markers(tags, target);
    }
    if (target->family == FAMILY_CAF && tags->tags->len > 0) {
        export_caf_info(tags, target);
    }
}
