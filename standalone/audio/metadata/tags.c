#include "tags.h"

#include <string.h>

static const char* const names[][NAME_COUNT] = {
    {"TITLE", "INAM", "TIT2", "NAME", "title"},
    {"ARTIST", "IART", "TPE1", "AUTH", "artist"},
    {"ALBUM", "IPRD", "TALB", NULL, "album"},
    {"COMMENT", "ICMT", "COMM", "ANNO", "comment"},
    {"COPYRIGHT", "ICOP", "TCOP", "(c) ", "copyright"},
    {"DATE", "ICRD", "TDRC", NULL, "date"},
    {"GENRE", "IGNR", "TCON", NULL, "genre"},
    {"TRACKNUMBER", "ITRK", "TRCK", NULL, "tracknumber"},
    {"TRACKNUMBER", "IPRT", NULL, NULL, "track number"},
    {"ENCODER", "ISFT", "TSSE", NULL, "encoding application"},
    {"ENCODEDBY", "ITCH", "TENC"},
    {"LANGUAGE", "ILNG", "TLAN"},
    {"MEDIA", "IMED", "TMED"},
    {"ARCHIVALLOCATION", "IARL"},
    {"COMMISSIONED", "ICMS"},
    {"ENGINEER", "IENG"},
    {"KEYWORDS", "IKEY"},
    {"SOURCE", "ISRC"},
    {"SOURCEFORM", "ISRF"},
    {"SUBJECT", "ISBJ"},
    {"ALBUMARTIST", NULL, "TPE2"},
    {"BPM", NULL, "TBPM"},
    {"COMPOSER", NULL, "TCOM", NULL, "composer"},
    {"CONDUCTOR", NULL, "TPE3"},
    {"DISCNUMBER", NULL, "TPOS"},
    {"GROUPING", NULL, "TIT1"},
    {"ISRC", NULL, "TSRC"},
    {"LYRICIST", NULL, "TEXT"},
    {"LYRICS", NULL, "USLT"},
    {"ORGANIZATION", NULL, "TPUB"},
    {"ORIGINALDATE", NULL, "TDOR"},
    {"SUBTITLE", NULL, "TIT3"},
};

const char* tag_translate(const char* name, Naming from, Naming to) {
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i][from] != NULL && g_ascii_strcasecmp(names[i][from], name) == 0) {
            return names[i][to];
        }
    }
    return NULL;
}

bool tag_is_stale(const char* key) {
    static const char* const starts[] = {"REPLAYGAIN_", "R128_", "MP3GAIN_", "iTunNORM",
                                         "iTunSMPB"};
    bool is_stale = false;
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        is_stale = is_stale || g_ascii_strncasecmp(key, starts[i], strlen(starts[i])) == 0;
    }
    return is_stale;
}

static void clear_tag(void* tag) {
    g_free(((Tag*)tag)->key);
    g_free(((Tag*)tag)->value);
}

static void clear_marker(void* marker) {
    g_free(((Marker*)marker)->label);
}

Tags tags_make(unsigned channels, Family target, GPtrArray* lost) {
    const Tags self = {.tags = g_array_new(FALSE, FALSE, sizeof(Tag)),
                       .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                       .markers = g_array_new(FALSE, FALSE, sizeof(Marker)),
                       .channels = channels,
                       .target = target,
                       .lost = lost};
    g_array_set_clear_func(self.tags, clear_tag);
    g_array_set_clear_func(self.markers, clear_marker);
    return self;
}

void tags_clear(Tags* self) {
    g_array_unref(self->tags);
    g_hash_table_unref(self->seen);
    g_ptr_array_unref(self->pictures);
    g_array_unref(self->markers);
    g_clear_pointer(&self->id3, g_bytes_unref);
}

void tags_add(Tags* self, const char* key, const char* value) {
    if (*value == '\0' || tag_is_stale(key)) {
        return;
    }
    // A Vorbis key is printable ASCII with no equals sign.
    g_autofree char* plain = g_strdelimit(g_str_to_ascii(key, "C"), "=~\t\r\n", '_');
    g_autofree char* upper = g_ascii_strup(plain, -1);
    if (g_hash_table_add(self->seen, g_strconcat(upper, "=", value, NULL))) {
        const Tag tag = {g_steal_pointer(&plain), g_strdup(value)};
        g_array_append_val(self->tags, tag);
    }
}

const Tag* tags_get(const Tags* self, size_t index) {
    return &g_array_index(self->tags, Tag, index);
}

static guint index_of(const Tags* self, const char* key) {
    guint index = 0;
    while (index < self->tags->len && g_ascii_strcasecmp(tags_get(self, index)->key, key) != 0) {
        index++;
    }
    return index;
}

const char* tags_find(const Tags* self, const char* key) {
    const guint index = index_of(self, key);
    return index < self->tags->len ? tags_get(self, index)->value : NULL;
}

void tags_remove(Tags* self, const char* key) {
    g_array_remove_index(self->tags, index_of(self, key));
}

void tags_add_marker(Tags* self, uint64_t frame, char* label) {
    const Marker marker = {(uint32_t)frame, label};
    g_array_append_val(self->markers, marker);
}

void tags_lose(Tags* self, const char* format, ...) {
    enum { MOST_NAMES = 40 };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char* name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char* shown = self->lost->len < MOST_NAMES ? name : "and more";
    if (!g_ptr_array_find_with_equal_func(self->lost, shown, g_str_equal, NULL)) {
        g_ptr_array_add(self->lost, g_strdup(shown));
    }
}

void tags_lose_the_rest(Tags* self) {
    enum { MONO_MASK = 0x4, STEREO_MASK = 0x3 };
    for (size_t i = 0; i < self->tags->len; i++) {
        tags_lose(self, "the %s tag", tags_get(self, i)->key);
    }
    if (self->pictures->len > 0) {
        tags_lose(self, "pictures");
    }
    if (self->markers->len > 0) {
        tags_lose(self, "cues");
    }
    const uint32_t mask = self->channel_mask;
    if (mask != 0 && mask != MONO_MASK && mask != STEREO_MASK) {
        tags_lose(self, "the channel layout");
    }
}
