#include "id3.h"

#include "xiph.h"

#include <id3tag.h>
#include <stdlib.h>
#include <string.h>

typedef struct id3_tag Id3Tag;
typedef struct id3_frame Id3Frame;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Id3Tag, id3_tag_delete)

/// The fields of an APIC frame, after its text encoding.
enum { PICTURE_MIME = 1, PICTURE_KIND, PICTURE_CAPTION, PICTURE_DATA };

bool id3_suits(Family family) {
    return family == FAMILY_RIFF || family == FAMILY_RIFX || family == FAMILY_AIFF ||
           family == FAMILY_MPEG;
}

static void skip_string(Cursor* cursor) {
    while (cursor_number(cursor, 1) != 0) {
    }
}

/// libid3tag writes version 2.4, and does not know that a chapter holds frames whose sizes and
/// flags are written differently there.
static void upgrade_chapter(const Id3Frame* frame) {
    enum { CHAPTER_TIMES_BYTES = 16, FRAME_HEADER_BYTES = 10 };
    id3_byte_t* bytes = frame->fields->binary.data;
    Cursor cursor = {bytes, frame->fields->binary.length, BIG_END};
    skip_string(&cursor);
    const bool is_table = g_str_equal(frame->id, "CTOC");
    cursor_take(&cursor, is_table ? 1 : CHAPTER_TIMES_BYTES);
    for (uint64_t entries = is_table ? cursor_number(&cursor, 1) : 0; entries > 0; entries--) {
        skip_string(&cursor);
    }
    while (cursor.left >= FRAME_HEADER_BYTES) {
        id3_byte_t* header = bytes + (cursor_take(&cursor, 4) - bytes);
        const uint64_t size = cursor_number(&cursor, 4);
        for (unsigned i = 0; i < 4; i++) {
            header[7 - i] = size >> (7 * i) & 0x7FU;
        }
        header[8] >>= 1U;
        cursor_take(&cursor, 2 + size);
    }
}

static Id3Tag* parse(GBytes* bytes) {
    const Cursor all = cursor_on(bytes, BIG_END);
    Id3Tag* tag = all.left >= ID3_TAG_QUERYSIZE ? id3_tag_parse(all.at, all.left) : NULL;
    for (size_t i = 0; tag != NULL && all.at[3] == 3 && i < tag->nframes; i++) {
        const Id3Frame* frame = tag->frames[i];
        if ((g_str_equal(frame->id, "CHAP") || g_str_equal(frame->id, "CTOC")) &&
            frame->nfields == 1 && frame->fields->type == ID3_FIELD_TYPE_BINARYDATA) {
            upgrade_chapter(frame);
        }
    }
    return tag;
}

static GBytes* render(Id3Tag* tag) {
    id3_tag_options(tag, ~0, 0);
    id3_tag_setlength(tag, 0);
    id3_byte_t* bytes = g_malloc(id3_tag_render(tag, NULL) + 1);
    return g_bytes_new_take(bytes, id3_tag_render(tag, bytes));
}

static char* to_utf8(const id3_ucs4_t* text) {
    g_autofree char* bytes = text != NULL ? (char*)id3_ucs4_utf8duplicate(text) : NULL;
    return g_utf8_make_valid(bytes != NULL ? bytes : "", -1);
}

static bool frame_is(const Id3Frame* frame, const char* id) {
    return g_str_equal(frame->id, id);
}

/// Tells whether the frame ends with a description and a text.
static bool is_described(const Id3Frame* frame) {
    return frame->nfields >= 3 &&
           (frame_is(frame, "TXXX") || frame_is(frame, "COMM") || frame_is(frame, "USLT"));
}

/// Returns the Vorbis key of a frame of text, or NULL for any other frame.
static char* key_of(const Id3Frame* frame) {
    const char* known = tag_translate(frame->id, NAME_ID3, NAME_VORBIS);
    if (is_described(frame)) {
        g_autofree char* description =
            to_utf8(id3_field_getstring(&frame->fields[frame->nfields - 2]));
        return *description != '\0' ? g_steal_pointer(&description)
                                    : g_strdup(known != NULL ? known : "COMMENT");
    }
    const bool is_text = frame->nfields == 2 && frame->fields[1].type == ID3_FIELD_TYPE_STRINGLIST;
    return is_text ? g_strdup(known != NULL ? known : frame->id) : NULL;
}

static const char* original_id(const Id3Frame* frame) {
    const char* id =
        frame_is(frame, ID3_FRAME_OBSOLETE) ? id3_field_getframeid(frame->fields) : NULL;
    return id != NULL ? id : frame->id;
}

static bool is_stale(const Id3Frame* frame) {
    static const char* const gains[] = {"RVA2", "RVAD", "RGAD", "MLLT", "ASPI", NULL};
    g_autofree char* key = key_of(frame);
    return key != NULL ? tag_is_stale(key) : g_strv_contains(gains, original_id(frame));
}

GBytes* id3_refreshed(GBytes* bytes) {
    g_autoptr(Id3Tag) old = parse(bytes);
    g_autoptr(Id3Tag) fresh = id3_tag_new();
    for (size_t i = 0; old != NULL && i < old->nframes; i++) {
        if (!is_stale(old->frames[i])) {
            id3_tag_attachframe(fresh, old->frames[i]);
        }
    }
    return old == NULL || fresh->nframes == old->nframes ? g_bytes_ref(bytes) : render(fresh);
}

static void import_picture(Tags* tags, const Id3Frame* frame) {
    const char* mime = (const char*)id3_field_getlatin1(&frame->fields[PICTURE_MIME]);
    g_autofree char* caption = to_utf8(id3_field_getstring(&frame->fields[PICTURE_CAPTION]));
    id3_length_t size = 0;
    const id3_byte_t* data = id3_field_getbinarydata(&frame->fields[PICTURE_DATA], &size);
    const uint8_t kind = (uint8_t)id3_field_getint(&frame->fields[PICTURE_KIND]);
    g_ptr_array_add(tags->pictures, xiph_picture(kind, mime, caption, (Cursor){data, size}));
}

static void import_text(Tags* tags, const Id3Frame* frame, const char* key) {
    const union id3_field* field = &frame->fields[frame->nfields - 1];
    if (is_described(frame)) {
        g_autofree char* value = to_utf8(frame_is(frame, "TXXX") ? id3_field_getstring(field)
                                                                 : id3_field_getfullstring(field));
        tags_add(tags, key, value);
    }
    for (unsigned i = 0; i < id3_field_getnstrings(field); i++) {
        const id3_ucs4_t* text = id3_field_getstrings(field, i);
        g_autofree char* value = to_utf8(frame_is(frame, "TCON") ? id3_genre_name(text) : text);
        tags_add(tags, key, value);
    }
}

bool id3_import(Tags* tags, const Chunk* chunk) {
    const bool is_version_1 = chunk_is(chunk, CHUNK_ID3_V1);
    const bool is_kept_whole = !is_version_1 && id3_suits(tags->target) && tags->id3 == NULL;
    tags->id3 = is_kept_whole ? id3_refreshed(chunk->body) : tags->id3;
    g_autoptr(Id3Tag) tag = parse(chunk->body);
    for (size_t i = 0; tag != NULL && i < tag->nframes; i++) {
        const Id3Frame* frame = tag->frames[i];
        g_autofree char* key = key_of(frame);
        // Version 1 repeats version 2, cut short.
        if (key != NULL && !(is_version_1 && tags_find(tags, key) != NULL)) {
            import_text(tags, frame, key);
        } else if (key != NULL || is_kept_whole || is_stale(frame)) {
            continue;
        } else if (frame_is(frame, "APIC") && frame->nfields > PICTURE_DATA) {
            import_picture(tags, frame);
        } else {
            tags_lose(tags, "the ID3 frame %s", original_id(frame));
        }
    }
    return tag != NULL || is_kept_whole;
}

static void set_text(union id3_field* field, const char* text) {
    g_autofree id3_ucs4_t* wide = id3_utf8_ucs4duplicate((const id3_utf8_t*)text);
    if (field->type == ID3_FIELD_TYPE_STRINGFULL) {
        id3_field_setfullstring(field, wide);
        return;
    }
    // Only comments and lyrics may hold a line break.
    for (id3_ucs4_t* letter = wide; *letter != 0; letter++) {
        *letter = *letter == '\n' ? ' ' : *letter;
    }
    if (field->type == ID3_FIELD_TYPE_STRINGLIST) {
        id3_field_addstring(field, wide);
    } else {
        id3_field_setstring(field, wide);
    }
}

static Id3Frame* add_frame(Id3Tag* tag, const char* id) {
    Id3Frame* frame = id3_frame_new(id);
    id3_field_settextencoding(frame->fields, ID3_FIELD_TEXTENCODING_UTF_8);
    id3_tag_attachframe(tag, frame);
    return frame;
}

static void export_text(Id3Tag* tag, const Tag* text) {
    const char* known = tag_translate(text->key, NAME_VORBIS, NAME_ID3);
    const char* described = strchr(text->value, '\n') != NULL ? "COMM" : "TXXX";
    const char* id = known != NULL ? known : described;
    Id3Frame* frame = known != NULL && *id == 'T' ? id3_tag_findframe(tag, id, 0) : NULL;
    frame = frame != NULL ? frame : add_frame(tag, id);
    if (known == NULL) {
        set_text(&frame->fields[frame->nfields - 2], text->key);
    }
    set_text(&frame->fields[frame->nfields - 1], text->value);
}

static void export_picture(Id3Tag* tag, GBytes* picture) {
    Cursor cursor = cursor_on(picture, BIG_END);
    const uint8_t kind = (uint8_t)cursor_number(&cursor, 4);
    g_autofree char* mime = cursor_text(&cursor, cursor_number(&cursor, 4));
    g_autofree char* caption = cursor_text(&cursor, cursor_number(&cursor, 4));
    cursor_take(&cursor, XIPH_PICTURE_MEASURES_BYTES);
    const uint64_t size = cursor_number(&cursor, 4);
    const uint8_t* data = cursor_take(&cursor, size);
    if (!cursor.overran) {
        Id3Frame* frame = add_frame(tag, "APIC");
        id3_field_setlatin1(&frame->fields[PICTURE_MIME], (const id3_latin1_t*)mime);
        id3_field_setint(&frame->fields[PICTURE_KIND], kind);
        set_text(&frame->fields[PICTURE_CAPTION], caption);
        id3_field_setbinarydata(&frame->fields[PICTURE_DATA], data, (id3_length_t)size);
    }
}

static GHashTable* keys_in(const Id3Tag* tag) {
    GHashTable* keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < tag->nframes; i++) {
        g_autofree char* key = key_of(tag->frames[i]);
        if (key != NULL) {
            g_hash_table_add(keys, g_ascii_strup(key, -1));
        }
    }
    return keys;
}

/// Adds what the tag lacks, and returns whether there was any such thing.
static bool complete(Id3Tag* tag, Tags* tags) {
    const unsigned frames_before = tag->nframes;
    g_autoptr(GHashTable) keys = keys_in(tag);
    for (size_t i = 0; i < tags->tags->len; i++) {
        g_autofree char* key = g_ascii_strup(tags_get(tags, i)->key, -1);
        if (!g_hash_table_contains(keys, key)) {
            export_text(tag, tags_get(tags, i));
        }
    }
    for (size_t i = 0; i < tags->pictures->len; i++) {
        export_picture(tag, tags->pictures->pdata[i]);
    }
    g_array_set_size(tags->tags, 0);
    g_ptr_array_set_size(tags->pictures, 0);
    return tag->nframes > frames_before;
}

void id3_export(Tags* tags, Metadata* target) {
    g_autoptr(Id3Tag) tag = tags->id3 != NULL ? parse(tags->id3) : id3_tag_new();
    GBytes* bytes = tag != NULL && complete(tag, tags) ? render(tag) : g_steal_pointer(&tags->id3);
    if (bytes != NULL) {
        const bool is_wav = target->family == FAMILY_RIFF || target->family == FAMILY_RIFX;
        metadata_add(target, is_wav ? "id3 " : CHUNK_ID3, bytes);
    }
}
