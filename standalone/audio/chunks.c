#include "chunks.h"

#include <string.h>

enum { LONGEST_FIRST_BLOCK = 65536, LONGEST_TRUSTED_CHUNK = 65536 };

typedef struct {
    unsigned file_header_bytes;
    unsigned id_bytes;
    unsigned size_bytes;
    unsigned counted_header_bytes; ///< W64's sizes count the chunk's own header.
    unsigned alignment;
    unsigned empty_audio_bytes; ///< The fields before the samples.
    const char* audio_id;
} ChunkSyntax;

static const ChunkSyntax syntaxes[] = {
    [FAMILY_RIFF] = {12, 4, 4, 0, 2, 0, "data"},  [FAMILY_RIFX] = {12, 4, 4, 0, 2, 0, "data"},
    [FAMILY_W64] = {40, 16, 8, 24, 8, 0, "data"}, [FAMILY_AIFF] = {12, 4, 4, 0, 2, 8, "SSND"},
    [FAMILY_CAF] = {8, 4, 8, 0, 1, 4, "data"},
};

typedef struct {
    Scan* scan;
    Source* source;
    const ChunkSyntax* syntax;
    int64_t declared_end; ///< Of the whole file, by its header.
} Walk;

typedef struct {
    Chunk chunk;
    int64_t start; ///< Of the body.
    uint64_t size;
} Header;

size_t chunk_padding(Family family, uint64_t size) {
    return (size_t)(-size % syntaxes[family].alignment);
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
    const ChunkSyntax* syntax = &syntaxes[family];
    const size_t size = g_bytes_get_size(body);
    chunk_put_id(to, family, id);
    put_number(to, size + syntax->counted_header_bytes, syntax->size_bytes, family_order(family));
    put_bytes(to, body);
    put_zeros(to, chunk_padding(family, size));
}

static bool is_printable(const char* id) {
    return g_ascii_isprint(id[0]) && g_ascii_isprint(id[1]) && g_ascii_isprint(id[2]) &&
           g_ascii_isprint(id[3]);
}

static bool read_header(const Walk* walk, int64_t position, Header* header) {
    const ChunkSyntax* syntax = walk->syntax;
    const Family family = walk->scan->metadata->family;
    const unsigned length = syntax->id_bytes + syntax->size_bytes;
    g_autoptr(GBytes) bytes = source_read_bytes(walk->source, position, length);
    Cursor cursor = cursor_on(bytes, family_order(family));
    if (cursor.left < length) {
        return false;
    }
    *header = (Header){.start = position + length};
    memcpy(header->chunk.id, cursor_take(&cursor, syntax->id_bytes), syntax->id_bytes);
    header->size = cursor_number(&cursor, syntax->size_bytes) - syntax->counted_header_bytes;
    return (family == FAMILY_W64 || is_printable(header->chunk.id)) &&
           (walk->scan->audio_start == 0 || !scan_has_file(walk->source, position));
}

static bool fits(const Walk* walk, const Header* header) {
    return header->size <= (uint64_t)(walk->source->size - header->start);
}

static bool has_chunk_at(const Walk* walk, int64_t position) {
    Header header;
    return read_header(walk, position, &header) &&
           (fits(walk, &header) || chunk_is(&header.chunk, walk->syntax->audio_id));
}

/// Returns where the next chunk starts. Some programs leave out the padding.
static int64_t step_over(const Walk* walk, const Header* header) {
    const int64_t end = header->start + (int64_t)header->size;
    const int64_t padded = end + (int64_t)chunk_padding(walk->scan->metadata->family, header->size);
    if (padded == end || has_chunk_at(walk, padded)) {
        return padded;
    }
    return has_chunk_at(walk, end) || scan_has_file(walk->source, end) ? end : padded;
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
    const Chunk* sizes = metadata_find(walk->scan->metadata, "ds64");
    if (sizes != NULL && walk->scan->is_rf64) {
        Cursor cursor = cursor_on(sizes->body, LITTLE_END);
        walk->declared_end = (int64_t)(cursor_number(&cursor, 8) % (INT64_MAX / 2)) + 8;
        audio->size = cursor_number(&cursor, 8);
    }
}

/// Works out the true size of the samples in a file whose header may be wrong.
static void settle_file_audio(const Walk* walk, Header* audio) {
    Scan* scan = walk->scan;
    const uint64_t available = (uint64_t)(walk->source->size - audio->start);
    if (ends_neatly(walk, audio)) {
        return;
    }
    const bool is_empty = audio->size <= walk->syntax->empty_audio_bytes;
    if (is_empty || is_placeholder(audio->size)) {
        // A program that writes to a pipe leaves the size of the whole file at 0 too.
        scan->is_unfinished = is_empty && walk->declared_end > 8;
        audio->size = available;
    } else if (audio->size > available) {
        scan->is_truncated = true;
        audio->size = available;
    } else if (walk->syntax->size_bytes == 4 && available - audio->size > UINT32_MAX) {
        // The writer went past 4 GiB, and the size wrapped around.
        scan->is_unfinished = true;
        audio->size += (available - audio->size) & ~(uint64_t)UINT32_MAX;
    }
}

static void take_audio(Walk* walk, Header* audio) {
    Scan* scan = walk->scan;
    read_rf64_sizes(walk, audio);
    if (!source_is_pipe(walk->source)) {
        settle_file_audio(walk, audio);
    } else if (is_placeholder(audio->size)) {
        scan->has_tail = audio->size == 0 && walk->declared_end > audio->start &&
                         !is_placeholder((uint64_t)walk->declared_end - 8);
        audio->size = INT64_MAX;
    } else {
        // A header that counts only a recorder's first block is worth a look past its end.
        uint8_t byte = 0;
        scan->has_tail =
            walk->declared_end - audio->start - 1 > (int64_t)audio->size ||
            (audio->size <= LONGEST_FIRST_BLOCK &&
             source_read(walk->source, audio->start + (int64_t)audio->size + 1, &byte, 1) > 0);
    }
    scan->size_field.width = scan->is_rf64 ? 0 : walk->syntax->size_bytes;
    scan->size_field.position = audio->start - walk->syntax->size_bytes;
    scan->size_field.excess = walk->syntax->counted_header_bytes;
    scan->audio_start = audio->start;
    scan->audio_bytes = (int64_t)audio->size;
}

static bool take_chunk(const Walk* walk, Header* header, bool may_be_sound) {
    Scan* scan = walk->scan;
    // Samples can look like the start of a long chunk, but hardly like the next one too.
    const bool is_suspect = may_be_sound && header->size > LONGEST_TRUSTED_CHUNK;
    if (!(is_suspect ? ends_neatly : fits)(walk, header)) {
        return false;
    }
    if (!metadata_has_room(scan->metadata, header->size)) {
        scan->is_oversized = true;
        return false;
    }
    scan->is_joined = scan->is_joined || chunk_is(&header->chunk, walk->syntax->audio_id);
    header->chunk.follows_audio = scan->audio_start != 0;
    metadata_add_like(scan->metadata, &header->chunk,
                      source_read_bytes(walk->source, header->start, (size_t)header->size));
    return true;
}

void chunks_scan(Scan* scan, Source* source) {
    const int64_t start = scan->start;
    const Family family = scan->metadata->family;
    Walk walk = {.scan = scan, .source = source, .syntax = &syntaxes[family]};
    g_autoptr(GBytes) file_size = source_read_bytes(source, start + 4, 4);
    Cursor cursor = cursor_on(file_size, family_order(family));
    walk.declared_end = start + 8 + (int64_t)cursor_number(&cursor, 4);
    scan->is_rf64 = source_has_text(source, start + 2, "64");

    int64_t position = start + walk.syntax->file_header_bytes;
    int64_t after_audio = 0;
    Header header;
    while (read_header(&walk, position, &header)) {
        if (chunk_is(&header.chunk, walk.syntax->audio_id) && scan->audio_start == 0) {
            take_audio(&walk, &header);
            if (source_is_pipe(source)) {
                return;
            }
            after_audio = step_over(&walk, &header);
        } else if (!take_chunk(&walk, &header, position == after_audio)) {
            break;
        }
        position = step_over(&walk, &header);
    }
    if (!source_is_pipe(source)) {
        scan_remainder(scan, source, position, position == after_audio);
    }
}
