#include "chunks.h"

#include "mpeg.h"

#include <string.h>

typedef struct {
    unsigned file_header_bytes;
    unsigned id_bytes;
    unsigned size_bytes;
    unsigned counted_header_bytes; ///< W64's sizes count the chunk's own header.
    unsigned alignment;
    const char* audio_id;
} Dialect;

static const Dialect dialects[] = {
    [FAMILY_RIFF] = {12, 4, 4, 0, 2, "data"},  [FAMILY_RIFX] = {12, 4, 4, 0, 2, "data"},
    [FAMILY_W64] = {40, 16, 8, 24, 8, "data"}, [FAMILY_AIFF] = {12, 4, 4, 0, 2, "SSND"},
    [FAMILY_CAF] = {8, 4, 8, 0, 1, "data"},
};

typedef struct {
    Survey* survey;
    Source* source;
    const Dialect* dialect;
    int64_t declared_end; ///< Of the whole file, by its header.
} Walk;

typedef struct {
    Chunk chunk;
    int64_t start; ///< Of the body.
    uint64_t size;
} Header;

size_t chunk_padding(Family family, uint64_t size) {
    return (size_t)(-size % dialects[family].alignment);
}

void chunk_put_id(GByteArray* to, Family family, const char* id) {
    static const uint8_t guid_tail[] = {0xF3, 0xAC, 0xD3, 0x11, 0x8C, 0xD1,
                                        0x00, 0xC0, 0x4F, 0x8E, 0xDB, 0x8A};
    g_byte_array_append(to, (const uint8_t*)id, 4);
    if (family == FAMILY_W64) {
        g_byte_array_append(to, strlen(id) == 4 ? guid_tail : (const uint8_t*)id + 4,
                            sizeof guid_tail);
    }
}

void chunk_put(GByteArray* to, Family family, const char* id, GBytes* body) {
    const Dialect* dialect = &dialects[family];
    const size_t size = g_bytes_get_size(body);
    chunk_put_id(to, family, id);
    put_number(to, size + dialect->counted_header_bytes, dialect->size_bytes, family_order(family));
    put_bytes(to, body);
    put_zeros(to, chunk_padding(family, size));
}

static bool is_printable(const char* id) {
    return g_ascii_isprint(id[0]) && g_ascii_isprint(id[1]) && g_ascii_isprint(id[2]) &&
           g_ascii_isprint(id[3]);
}

static bool read_header(const Walk* walk, int64_t position, Header* header) {
    const Dialect* dialect = walk->dialect;
    const Family family = walk->survey->metadata->family;
    const unsigned length = dialect->id_bytes + dialect->size_bytes;
    g_autoptr(GBytes) bytes = source_read_bytes(walk->source, position, length);
    Cursor cursor = cursor_on(bytes, family_order(family));
    if (cursor.left < length) {
        return false;
    }
    *header = (Header){.start = position + length};
    memcpy(header->chunk.id, cursor_take(&cursor, dialect->id_bytes), dialect->id_bytes);
    header->size = cursor_number(&cursor, dialect->size_bytes) - dialect->counted_header_bytes;
    return family == FAMILY_W64 || is_printable(header->chunk.id);
}

static bool fits(const Walk* walk, const Header* header) {
    return header->size <= (uint64_t)(walk->source->size - header->start);
}

static bool has_chunk_at(const Walk* walk, int64_t position) {
    Header header;
    return read_header(walk, position, &header) &&
           (fits(walk, &header) || chunk_is(&header.chunk, walk->dialect->audio_id));
}

/// Returns where the next chunk starts. Some programs leave out the padding.
static int64_t step_over(const Walk* walk, const Header* header) {
    const int64_t end = header->start + (int64_t)header->size;
    const int64_t padded =
        end + (int64_t)chunk_padding(walk->survey->metadata->family, header->size);
    return padded == end || has_chunk_at(walk, padded) || !has_chunk_at(walk, end) ? padded : end;
}

static bool ends_neatly(const Walk* walk, const Header* header) {
    if (!fits(walk, header)) {
        return false;
    }
    const int64_t next = step_over(walk, header);
    return next >= walk->source->size || has_chunk_at(walk, next);
}

/// Programs that write to a pipe put a size near 2 or 4 GiB, or all ones, or zero.
static bool is_placeholder(uint64_t size) {
    return size == 0 || size >= INT64_MAX - UINT8_MAX ||
           (size >= 0x7F000000 && size <= 0x80000000) || (size >= 0xFFFF0000 && size <= UINT32_MAX);
}

static void read_rf64_sizes(Walk* walk, Header* audio) {
    const Chunk* sizes = metadata_find(walk->survey->metadata, "ds64");
    if (sizes != NULL && walk->survey->is_rf64) {
        Cursor cursor = cursor_on(sizes->body, LITTLE_END);
        walk->declared_end = (int64_t)(cursor_number(&cursor, 8) % (INT64_MAX / 2)) + 8;
        audio->size = cursor_number(&cursor, 8);
    }
}

/// Works out the true size of the samples in a file whose header may be wrong.
static void settle_file_audio(const Walk* walk, Header* audio) {
    Survey* survey = walk->survey;
    const uint64_t available = (uint64_t)(walk->source->size - audio->start);
    if (ends_neatly(walk, audio)) {
        return;
    }
    if (is_placeholder(audio->size)) {
        survey->is_unfinished = audio->size == 0 && walk->declared_end > 8;
        audio->size = available;
    } else if (audio->size > available) {
        survey->is_truncated = true;
        audio->size = available;
    } else if (walk->dialect->size_bytes == 4 && available - audio->size > UINT32_MAX) {
        // The writer went past 4 GiB, and the size wrapped around.
        survey->is_unfinished = true;
        audio->size += (available - audio->size) & ~(uint64_t)UINT32_MAX;
    }
}

static void take_audio(Walk* walk, Header* audio) {
    Survey* survey = walk->survey;
    read_rf64_sizes(walk, audio);
    if (!source_is_pipe(walk->source)) {
        settle_file_audio(walk, audio);
    } else if (is_placeholder(audio->size)) {
        survey->has_tail = audio->size == 0 && walk->declared_end > audio->start &&
                           !is_placeholder((uint64_t)walk->declared_end - 8);
        audio->size = INT64_MAX;
    } else {
        survey->has_tail = walk->declared_end - audio->start - 1 > (int64_t)audio->size;
    }
    survey->audio_start = audio->start;
    survey->audio_bytes = (int64_t)audio->size;
}

static bool take_chunk(const Walk* walk, Header* header) {
    Survey* survey = walk->survey;
    if (!fits(walk, header)) {
        return false;
    }
    if (!metadata_has_room(survey->metadata, header->size)) {
        survey->is_oversized = true;
        return false;
    }
    header->chunk.follows_audio = survey->audio_start != 0;
    metadata_add_like(survey->metadata, &header->chunk,
                      source_read_bytes(walk->source, header->start, (size_t)header->size));
    return true;
}

/// Taggers append ID3 to any file, and recorders pad theirs with zeros.
static void take_remainder(const Walk* walk, int64_t position) {
    enum { MOST_PADDING = 65536 };
    Source* source = walk->source;
    if (source_has_text(source, position, "ID3")) {
        position = mpeg_take_id3(walk->survey, source, position);
    }
    const int64_t left = source->size - position;
    g_autoptr(GBytes) bytes = source_read_bytes(source, position, MOST_PADDING);
    Cursor cursor = cursor_on(bytes, LITTLE_END);
    bool is_padding = left <= MOST_PADDING;
    while (is_padding && cursor.left > 0) {
        is_padding = cursor_number(&cursor, 1) == 0;
    }
    walk->survey->stray_bytes = is_padding ? 0 : left;
}

void chunks_survey(Survey* survey, Source* source) {
    const int64_t start = survey->start;
    const Family family = survey->metadata->family;
    Walk walk = {.survey = survey, .source = source, .dialect = &dialects[family]};
    g_autoptr(GBytes) file_size = source_read_bytes(source, start + 4, 4);
    Cursor cursor = cursor_on(file_size, family_order(family));
    walk.declared_end = start + 8 + (int64_t)cursor_number(&cursor, 4);
    survey->is_rf64 = source_has_text(source, start + 2, "64");

    int64_t position = start + walk.dialect->file_header_bytes;
    Header header;
    while (read_header(&walk, position, &header)) {
        if (chunk_is(&header.chunk, walk.dialect->audio_id) && survey->audio_start == 0) {
            take_audio(&walk, &header);
            if (source_is_pipe(source)) {
                return;
            }
        } else if (!take_chunk(&walk, &header)) {
            break;
        }
        position = step_over(&walk, &header);
    }
    if (!source_is_pipe(source)) {
        take_remainder(&walk, position);
    }
}
