#include "ogg.h"

#include "flac.h"

#include <ogg/ogg.h>
#include <string.h>

enum { PIECE_BYTES = 65536, COMMENT_PACKET = 1, SERIAL_OFFSET = 14, PAGE_NUMBER_OFFSET = 18 };

#define VORBIS_COMMENT_SIGN "\3vorbis"
#define OPUS_COMMENT_SIGN "OpusTags"

/// Takes apart the first stream of a file.
typedef struct {
    ogg_sync_state sync;
    ogg_stream_state stream;
    bool has_started;
    bool is_flac;
} Demuxer;

static bool next_page(Demuxer* self, ogg_page* page) {
    int result = 0;
    while ((result = ogg_sync_pageout(&self->sync, page)) < 0) {
    }
    if (result > 0 && !self->has_started) {
        self->has_started = ogg_stream_init(&self->stream, ogg_page_serialno(page)) == 0;
    }
    return result > 0;
}

static void feed(Demuxer* self, const void* bytes, size_t size) {
    char* room = ogg_sync_buffer(&self->sync, (long)size);
    if (room != NULL) {
        memcpy(room, bytes, size);
        ogg_sync_wrote(&self->sync, (long)size);
    }
}

static void demuxer_clear(Demuxer* self) {
    ogg_sync_clear(&self->sync);
    ogg_stream_clear(&self->stream);
}

static void find_comments(Scan* scan, Demuxer* demuxer, ogg_page* page) {
    ogg_packet packet;
    scan->is_oversized = !metadata_has_room(scan->metadata, (uint64_t)demuxer->stream.body_fill);
    ogg_stream_pagein(&demuxer->stream, page);
    while (ogg_stream_packetout(&demuxer->stream, &packet) > 0) {
        Cursor cursor = {.at = packet.packet, .left = (size_t)packet.bytes};
        if (packet.packetno == 0) {
            demuxer->is_flac = cursor_skip_text(&cursor, "\177FLAC");
        } else if (demuxer->is_flac) {
            flac_take_block(scan->metadata, cursor);
        } else if (packet.packetno == COMMENT_PACKET) {
            // Speex has no sign.
            cursor_skip_text(&cursor, cursor.left > 0 && *cursor.at == 'O' ? OPUS_COMMENT_SIGN
                                                                           : VORBIS_COMMENT_SIGN);
            metadata_add(scan->metadata, CHUNK_COMMENTS, g_bytes_new(cursor.at, cursor.left));
        }
    }
}

void ogg_scan(Scan* scan, Source* source) {
    Demuxer demuxer = {0};
    ogg_sync_init(&demuxer.sync);
    uint8_t piece[PIECE_BYTES];
    size_t size = 0;
    bool has_sound = false;
    bool has_ended = false;
    for (int64_t position = scan->start;
         !scan->is_joined && (size = source_read(source, position, piece, sizeof piece)) > 0;
         position += (int64_t)size) {
        feed(&demuxer, piece, size);
        for (ogg_page page; !scan->is_joined && next_page(&demuxer, &page);) {
            scan->is_joined = has_sound && ogg_page_bos(&page);
            has_sound = has_sound || ogg_page_granulepos(&page) > 0;
            has_ended = has_ended || ogg_page_eos(&page);
            if (scan->is_joined) {
                const int64_t unread = demuxer.sync.fill - demuxer.sync.returned;
                scan->end = position + (int64_t)size - unread - page.header_len - page.body_len;
            } else if (!has_sound && !scan->is_oversized) {
                find_comments(scan, &demuxer, &page);
            }
        }
    }
    scan->is_truncated = !has_ended;
    demuxer_clear(&demuxer);
}

struct OggRetagger {
    Sink* sink;
    GBytes* comments;
    Demuxer demuxer;
    ogg_stream_state headers;
    long header_packets; ///< Vorbis has three, and Opus two.
    uint64_t pages_written;
    uint32_t serial;
};

OggRetagger* ogg_retagger_new(Sink* sink, GBytes* comments, uint32_t serial) {
    OggRetagger* self = g_new0(OggRetagger, 1);
    self->sink = sink;
    self->comments = g_bytes_ref(comments);
    self->header_packets = 3;
    self->serial = serial;
    ogg_sync_init(&self->demuxer.sync);
    return self;
}

static void write_page(OggRetagger* self, ogg_page* page) {
    store_number(page->header + PAGE_NUMBER_OFFSET, self->pages_written++, 4, LITTLE_END);
    store_number(page->header + SERIAL_OFFSET, self->serial, 4, LITTLE_END);
    ogg_page_checksum_set(page);
    sink_write(self->sink, page->header, (size_t)page->header_len);
    sink_write(self->sink, page->body, (size_t)page->body_len);
}

static void write_header(OggRetagger* self, ogg_packet* packet) {
    g_autoptr(GByteArray) comments = g_byte_array_new();
    if (packet->packetno == 0) {
        ogg_stream_init(&self->headers, (int)self->demuxer.stream.serialno);
    } else if (packet->packetno == COMMENT_PACKET) {
        const bool is_opus = packet->packet[0] == OPUS_COMMENT_SIGN[0];
        put_text(comments, is_opus ? OPUS_COMMENT_SIGN : VORBIS_COMMENT_SIGN);
        put_bytes(comments, self->comments);
        put_text(comments, is_opus ? "" : "\1");
        packet->packet = comments->data;
        packet->bytes = comments->len;
        self->header_packets -= is_opus;
    }
    packet->granulepos = 0;
    ogg_stream_packetin(&self->headers, packet);
    for (ogg_page page; ogg_stream_flush(&self->headers, &page) != 0;) {
        write_page(self, &page);
    }
}

void ogg_retagger_write(OggRetagger* self, const void* bytes, size_t size) {
    Demuxer* demuxer = &self->demuxer;
    feed(demuxer, bytes, size);
    for (ogg_page page; next_page(demuxer, &page);) {
        if (demuxer->stream.packetno >= self->header_packets) {
            write_page(self, &page);
            continue;
        }
        ogg_stream_pagein(&demuxer->stream, &page);
        for (ogg_packet packet; ogg_stream_packetout(&demuxer->stream, &packet) > 0;) {
            write_header(self, &packet);
        }
    }
}

void ogg_retagger_free(OggRetagger* self) {
    if (self != NULL) {
        demuxer_clear(&self->demuxer);
        ogg_stream_clear(&self->headers);
        g_bytes_unref(self->comments);
        g_free(self);
    }
}
