#include "riff.h"

#include "audio/chunks.h"
#include "broadcast.h"

#include <string.h>

/// Steps to the next entry of a list, and gives its name and body.
static bool next_entry(Cursor* list, char id[5], Cursor* body) {
    if (list->left > 0 && *list->at == 0) {
        cursor_take(list, 1);
    }
    const uint8_t* name = cursor_take(list, 4);
    const uint64_t size = cursor_number(list, 4);
    *body = (Cursor){.at = cursor_take(list, size), .left = (size_t)size, .order = list->order};
    if (list->overran) {
        return false;
    }
    memcpy(id, name, 4);
    return true;
}

static bool open_list(const Chunk* chunk, const Metadata* source, const char* kind, Cursor* list) {
    *list = cursor_on(chunk->body, family_order(source->family));
    return chunk_is(chunk, "LIST") && cursor_skip_text(list, kind);
}

static void import_info(Tags* tags, Cursor* list) {
    char id[5] = "";
    for (Cursor body; next_entry(list, id, &body);) {
        const char* key = tag_translate(id, NAME_RIFF, NAME_VORBIS);
        g_autofree char* own_key = g_utf8_make_valid(id, -1);
        g_autofree char* value = cursor_text(&body, body.left);
        tags_add(tags, key != NULL ? key : own_key, value);
    }
}

static void collect_labels(Tags* tags, Cursor* list, GHashTable* labels) {
    char id[5] = "";
    for (Cursor body; next_entry(list, id, &body);) {
        if (g_str_equal(id, "labl")) {
            const guint cue = (guint)cursor_number(&body, 4);
            g_hash_table_insert(labels, g_memdup2(&cue, sizeof cue), cursor_text(&body, body.left));
        } else {
            tags_lose(tags, "the lengths and notes of cues");
        }
    }
}

static void import_cues(Tags* tags, const Chunk* chunk, const Metadata* source) {
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, g_free);
    for (size_t i = 0; i < source->chunks->len; i++) {
        Cursor list;
        if (open_list(metadata_chunk(source, i), source, "adtl", &list)) {
            collect_labels(tags, &list, labels);
        }
    }
    Cursor cursor = cursor_on(chunk->body, family_order(source->family));
    for (uint64_t left = cursor_number(&cursor, 4); left > 0 && cursor.left >= 24; left--) {
        const guint cue = (guint)cursor_number(&cursor, 4);
        cursor_take(&cursor, 16);
        const char* label = g_hash_table_lookup(labels, &cue);
        tags_add_marker(tags, cursor_number(&cursor, 4), g_strdup(label != NULL ? label : ""));
        g_hash_table_remove(labels, &cue);
    }
}

bool riff_import(Tags* tags, const Chunk* chunk, const Metadata* source) {
    Cursor list;
    if (open_list(chunk, source, "INFO", &list)) {
        import_info(tags, &list);
    } else if (chunk_is(chunk, "cue ") && tags->markers->len == 0) {
        import_cues(tags, chunk, source);
    } else if (chunk_is(chunk, "bext")) {
        return broadcast_import(tags, cursor_on(chunk->body, family_order(source->family)));
    } else if (chunk_is(chunk, "smpl")) {
        tags_lose(tags, "loops");
    } else {
        return open_list(chunk, source, "adtl", &list);
    }
    return true;
}

static void put_entry(GByteArray* list, Family family, const char* id, GByteArray* body,
                      const char* text) {
    put_text(body, text);
    put_zeros(body, 1);
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(body);
    chunk_put(list, family, id, bytes);
}

static void export_info(Tags* tags, Metadata* target) {
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GByteArray) list = g_byte_array_new();
    put_text(list, "INFO");
    bool holds_all = tags->pictures->len == 0;
    for (size_t i = 0; i < tags->tags->len; i++) {
        const Tag* tag = tags_get(tags, i);
        const char* id = tag_translate(tag->key, NAME_VORBIS, NAME_RIFF);
        const bool fits = id != NULL && g_hash_table_add(used, (char*)id);
        if (fits) {
            put_entry(list, target->family, id, g_byte_array_new(), tag->value);
        }
        holds_all = holds_all && fits;
    }
    if (g_hash_table_size(used) > 0) {
        metadata_add(target, "LIST", g_bytes_new(list->data, list->len));
    }
    if (holds_all) {
        g_array_set_size(tags->tags, 0);
    }
}

static void export_cues(Tags* tags, Metadata* target) {
    const ByteOrder order = family_order(target->family);
    GByteArray* cues = g_byte_array_new();
    GByteArray* labels = g_byte_array_new();
    put_number(cues, tags->markers->len, 4, order);
    put_text(labels, "adtl");
    for (size_t i = 0; i < tags->markers->len; i++) {
        const Marker* marker = &g_array_index(tags->markers, Marker, i);
        put_number(cues, i + 1, 4, order);
        put_number(cues, marker->frame, 4, order);
        put_text(cues, "data");
        put_zeros(cues, 8);
        put_number(cues, marker->frame, 4, order);
        GByteArray* label = g_byte_array_new();
        put_number(label, i + 1, 4, order);
        put_entry(labels, target->family, "labl", label, marker->label);
    }
    metadata_add(target, "cue ", g_byte_array_free_to_bytes(cues));
    metadata_add(target, "LIST", g_byte_array_free_to_bytes(labels));
    g_array_set_size(tags->markers, 0);
}

void riff_export(Tags* tags, Metadata* target) {
    target->channel_mask = tags->channel_mask;
    tags->channel_mask = 0;
    broadcast_export(tags, target);
    if (target->family == FAMILY_W64) {
        return;
    }
    export_info(tags, target);
    if (tags->markers->len > 0) {
        export_cues(tags, target);
    }
}
