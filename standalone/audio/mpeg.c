#include "mpeg.h"

enum { ID3_HEADER_BYTES = 10, ID3_HAS_FOOTER = 0x10, ID3_V1_BYTES = 128, APE_FOOTER_BYTES = 32 };

int64_t mpeg_take_id3(Scan* scan, Source* source, int64_t position) {
    uint8_t header[ID3_HEADER_BYTES] = {0};
    source_read(source, position, header, sizeof header);
    size_t size = 0;
    for (size_t i = 6; i < sizeof header; i++) {
        size = size << 7U | (header[i] & 0x7FU);
    }
    size += (header[5] & ID3_HAS_FOOTER) != 0 ? 2 * sizeof header : sizeof header;
    if (metadata_has_room(scan->metadata, size)) {
        metadata_add(scan->metadata, CHUNK_ID3, source_read_bytes(source, position, size))
            ->follows_audio = true;
    } else {
        scan->is_oversized = true;
    }
    return position + (int64_t)size;
}

void mpeg_scan_tail(Scan* scan, Source* source) {
    if (source_has_text(source, scan->end - ID3_V1_BYTES, "TAG")) {
        scan->end -= ID3_V1_BYTES;
        metadata_add(scan->metadata, CHUNK_ID3_V1,
                     source_read_bytes(source, scan->end, ID3_V1_BYTES));
    }
    if (source_has_text(source, scan->end - APE_FOOTER_BYTES, "APETAGEX")) {
        metadata_add(scan->metadata, CHUNK_APE, g_bytes_new(NULL, 0));
    }
}
