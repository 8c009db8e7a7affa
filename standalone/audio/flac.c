#include "flac.h"

enum { BLOCK_PADDING = 1, LAST_BLOCK = 0x80, SPARE_BYTES = 4096 };

static const char* const block_names[] = {
    [2] = "application", [4] = CHUNK_COMMENTS, [5] = "cue sheet", [6] = CHUNK_PICTURE};

void flac_survey(Survey* survey, Source* source) {
    int64_t position = survey->start + 4;
    for (bool is_last = false; !is_last;) {
        g_autoptr(GBytes) header = source_read_bytes(source, position, 4);
        Cursor cursor = cursor_on(header, BIG_END);
        const uint64_t flags = cursor_number(&cursor, 1);
        const uint64_t type = flags % LAST_BLOCK;
        const size_t size = (size_t)cursor_number(&cursor, 3);
        survey->is_oversized = !metadata_has_room(survey->metadata, size);
        is_last = flags >= LAST_BLOCK || cursor.overran || survey->is_oversized;
        if (type < G_N_ELEMENTS(block_names) && block_names[type] != NULL) {
            metadata_add(survey->metadata, block_names[type],
                         source_read_bytes(source, position + 4, size));
        }
        position += 4 + (int64_t)size;
    }
}

GBytes* flac_blocks(const Metadata* metadata) {
    GByteArray* blocks = g_byte_array_new();
    for (size_t i = 0; i < metadata->chunks->len; i++) {
        const Chunk* chunk = metadata_chunk(metadata, i);
        for (size_t type = 0; type < G_N_ELEMENTS(block_names); type++) {
            if (block_names[type] != NULL && chunk_is(chunk, block_names[type])) {
                put_number(blocks, type, 1, BIG_END);
                put_number(blocks, g_bytes_get_size(chunk->body), 3, BIG_END);
                put_bytes(blocks, chunk->body);
            }
        }
    }
    // Room for a tag editor to work in, without rewriting the file.
    put_number(blocks, LAST_BLOCK | BLOCK_PADDING, 1, BIG_END);
    put_number(blocks, SPARE_BYTES, 3, BIG_END);
    put_zeros(blocks, SPARE_BYTES);
    return g_byte_array_free_to_bytes(blocks);
}
