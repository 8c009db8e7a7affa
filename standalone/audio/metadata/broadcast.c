#include "broadcast.h"

#include <inttypes.h>
#include <string.h>

// From EBU Tech 3285.
enum {
    BEXT_VERSION_AT = 346,
    BEXT_UMID_BYTES = 64,
    BEXT_LOUDNESS_AT = 412,
    BEXT_LOUDNESS_FIELDS = 5,
    BEXT_HISTORY_AT = 602,
    BEXT_UNSET = 0x7FFF
};

// The tags have the names from which FFmpeg's -write_bext makes the chunk.
#define TIME_KEY "TIME_REFERENCE"
#define UMID_KEY "UMID"
#define HISTORY_KEY "CODING_HISTORY"

static const struct {
    const char* key;
    size_t size;
} text_fields[] = {{"DESCRIPTION", 256},
                   {"ORIGINATOR", 32},
                   {"ORIGINATOR_REFERENCE", 32},
                   {"ORIGINATION_DATE", 10},
                   {"ORIGINATION_TIME", 8}};

static char* extended(const char* old, size_t length, const char* line) {
    const bool ends_line = length == 0 || old[length - 1] == '\n';
    return g_strdup_printf("%.*s%s%s\r\n", (int)length, old, ends_line ? "" : "\r\n", line);
}

void broadcast_extend_history(Tags* tags, const char* history) {
    const char* old = tags_find(tags, HISTORY_KEY);
    if (history != NULL && (old != NULL || tags_find(tags, TIME_KEY) != NULL)) {
        g_autofree char* text =
            extended(old != NULL ? old : "", old != NULL ? strlen(old) : 0, history);
        if (old != NULL) {
            tags_remove(tags, HISTORY_KEY);
        }
        tags_add(tags, HISTORY_KEY, text);
    }
}

static GBytes* refreshed_bext(GBytes* body, const char* history) {
    Cursor cursor = cursor_on(body, LITTLE_END);
    const bool is_whole = cursor.left >= BEXT_LOUDNESS_AT + 2 * BEXT_LOUDNESS_FIELDS;
    cursor_take(&cursor, BEXT_VERSION_AT);
    GByteArray* copy = g_bytes_unref_to_array(g_bytes_ref(body));
    if (is_whole && cursor_number(&cursor, 2) >= 2) {
        for (size_t i = 0; i < BEXT_LOUDNESS_FIELDS; i++) {
            store_number(copy->data + BEXT_LOUDNESS_AT + 2 * i, BEXT_UNSET, 2, LITTLE_END);
        }
    }
    if (history != NULL && copy->len >= BEXT_HISTORY_AT) {
        const char* old = (const char*)copy->data + BEXT_HISTORY_AT;
        g_autofree char* text = extended(old, strnlen(old, copy->len - BEXT_HISTORY_AT), history);
        put_text(g_byte_array_set_size(copy, BEXT_HISTORY_AT), text);
        put_zeros(copy, copy->len % 2);
    }
    return g_byte_array_free_to_bytes(copy);
}

static void blank_element(GByteArray* xml, const char* name) {
    g_autofree char* opening = g_strdup_printf("<%s>", name);
    g_autofree char* closing = g_strdup_printf("</%s>", name);
    uint8_t* start = memmem(xml->data, xml->len, opening, strlen(opening));
    const uint8_t* end = start == NULL ? NULL
                                       : memmem(start, xml->len - (size_t)(start - xml->data),
                                                closing, strlen(closing));
    if (end != NULL) {
        memset(start, ' ', (size_t)(end - start) + strlen(closing));
    }
}

static GBytes* ixml_without_loudness(GBytes* body) {
    static const char* const elements[] = {"LOUDNESS",
                                           "BWF_LOUDNESS_VALUE",
                                           "BWF_LOUDNESS_RANGE",
                                           "BWF_MAX_TRUE_PEAK_LEVEL",
                                           "BWF_MAX_MOMENTARY_LOUDNESS",
                                           "BWF_MAX_SHORT_TERM_LOUDNESS"};
    GByteArray* copy = g_bytes_unref_to_array(g_bytes_ref(body));
    for (size_t i = 0; i < G_N_ELEMENTS(elements) && copy->len > 0; i++) {
        blank_element(copy, elements[i]);
    }
    return g_byte_array_free_to_bytes(copy);
}

GBytes* broadcast_refreshed(const Chunk* chunk, const char* history) {
    if (chunk_is(chunk, "bext")) {
        return refreshed_bext(chunk->body, history);
    }
    return chunk_is(chunk, "iXML") ? ixml_without_loudness(chunk->body) : g_bytes_ref(chunk->body);
}

static void import_text(Tags* tags, Cursor* bext, const char* key, size_t size) {
    g_autofree char* text = cursor_text(bext, size);
    tags_add(tags, key, text);
}

/// A basic UMID fills the first half of the field, and an absent one none of it.
static void import_umid(Tags* tags, const uint8_t* umid) {
    enum { HALF = BEXT_UMID_BYTES / 2 };
    static const uint8_t zeros[HALF];
    size_t size = BEXT_UMID_BYTES;
    while (size > 0 && memcmp(umid + size - HALF, zeros, HALF) == 0) {
        size -= HALF;
    }
    g_autoptr(GString) text = g_string_new(size > 0 ? "0x" : "");
    for (size_t i = 0; i < size; i++) {
        g_string_append_printf(text, "%02X", umid[i]);
    }
    tags_add(tags, UMID_KEY, text->str);
}

bool broadcast_import(Tags* tags, Cursor bext) {
    if (bext.left < BEXT_HISTORY_AT) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        import_text(tags, &bext, text_fields[i].key, text_fields[i].size);
    }
    g_autofree char* time = g_strdup_printf("%" PRIu64, cursor_number(&bext, 8));
    tags_add(tags, TIME_KEY, time);
    cursor_take(&bext, 2);
    import_umid(tags, cursor_take(&bext, BEXT_HISTORY_AT - BEXT_VERSION_AT - 2));
    import_text(tags, &bext, HISTORY_KEY, bext.left);
    return true;
}

/// Moves a tag into the chunk, unless it is longer than `most`.
static void export_text(Tags* tags, GByteArray* bext, const char* key, size_t most) {
    const char* text = tags_find(tags, key);
    if (text != NULL && strlen(text) <= most) {
        put_text(bext, text);
        tags_remove(tags, key);
    }
}

static void export_umid(Tags* tags, GByteArray* bext) {
    const char* text = tags_find(tags, UMID_KEY);
    const char* digits = text != NULL && g_str_has_prefix(text, "0x") ? text + 2 : "";
    const size_t count = strspn(digits, "0123456789ABCDEFabcdef");
    if (digits[count] != '\0' || (count != BEXT_UMID_BYTES && count != 2 * BEXT_UMID_BYTES)) {
        return;
    }
    for (const char* pair = digits; *pair != '\0'; pair += 2) {
        const int byte = 16 * g_ascii_xdigit_value(pair[0]) + g_ascii_xdigit_value(pair[1]);
        put_number(bext, (uint64_t)byte, 1, LITTLE_END);
    }
    tags_remove(tags, UMID_KEY);
}

void broadcast_export(Tags* tags, Metadata* target) {
    const char* text = tags_find(tags, TIME_KEY);
    guint64 time = 0;
    if (text == NULL || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &time, NULL)) {
        return;
    }
    tags_remove(tags, TIME_KEY);
    GByteArray* bext = g_byte_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        const size_t end = bext->len + text_fields[i].size;
        export_text(tags, bext, text_fields[i].key, text_fields[i].size);
        put_zeros(bext, end - bext->len);
    }
    put_number(bext, time, 8, family_order(target->family));
    put_number(bext, 1, 2, family_order(target->family)); // The version without loudness figures.
    export_umid(tags, bext);
    put_zeros(bext, BEXT_HISTORY_AT - bext->len);
    export_text(tags, bext, HISTORY_KEY, SIZE_MAX);
    metadata_add(target, "bext", g_byte_array_free_to_bytes(bext));
}
