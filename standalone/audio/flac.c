#include "flac.h"

enum { BLOCK_PADDING = 1, LAST_BLOCK = 0x80, SPARE_BYTES = 4096 };

/// Returns NULL for the blocks that an encoder makes.
static char* block_name(uint64_t type) {
    static const char* const names[] = {
        [2] = "application", [4] = CHUNK_COMMENTS, [5] = "cue sheet", [6] = CHUNK_PICTURE};
    return type < G_N_ELEMENTS(names) ? g_strdup(names[type])
                                      : g_strdup_printf("block %d", (int)type);
}

void flac_take_block(Metadata* metadata, Cursor block) {
    const uint64_t type = cursor_number(&block, 1) % LAST_BLOCK;
    g_autofree char* name = block_name(type);
    if (cursor_take(&block, 3) != NULL && name != NULL && type != LAST_BLOCK - 1) {
        metadata_add(metadata, name, g_bytes_new(block.at, block.left));
    }
}

void flac_scan(Scan* scan, Source* source) {
    int64_t position = scan->start + 4;
    for (bool is_last = false; !is_last;) {
        g_autoptr(GBytes) header = source_read_bytes(source, position, 4);
        Cursor cursor = cursor_on(header, BIG_END);
        const uint64_t flags = cursor_number(&cursor, 1);
        const size_t size = 4 + (size_t)cursor_number(&cursor, 3);
        scan->is_oversized = !metadata_has_room(scan->metadata, size);
        is_last = flags >= LAST_BLOCK || cursor.overran || scan->is_oversized;
        g_autoptr(GBytes) block = source_read_bytes(source, position, size);
        flac_take_block(scan->metadata, cursor_on(block, BIG_END));
        position += (int64_t)size;
    }
}

GBytes* flac_blocks(const Metadata* metadata) {
    GByteArray* blocks = g_byte_array_new();
    for (size_t i = 0; i < metadata->chunks->len; i++) {
        const Chunk* chunk = metadata_chunk(metadata, i);
        for (size_t type = 0; type < LAST_BLOCK; type++) {
            g_autofree char* name = block_name(type);
            if (g_strcmp0(chunk->id, name) == 0) {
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
