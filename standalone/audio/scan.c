#include "scan.h"

#include "chunks.h"
#include "flac.h"
#include "format.h"
#include "mpeg.h"
#include "ogg.h"
#include "wav.h"

static Family family_by_signature(Source* source, int64_t start) {
    static const struct {
        const char* magic;
        Family family;
        int offset;
    } signs[] = {
        {"WAVE", FAMILY_RIFF, 8},
        {"riff", FAMILY_W64},
        {"AIF", FAMILY_AIFF, 8},
        {"caff", FAMILY_CAF},
        {"fLaC", FAMILY_FLAC},
        {"OggS", FAMILY_OGG},
        {"ftyp", FAMILY_MEDIA, 4},
        {"moov", FAMILY_MEDIA, 4},
        {"mdat", FAMILY_MEDIA, 4},
        {"wide", FAMILY_MEDIA, 4},
        {"\x1A\x45\xDF\xA3", FAMILY_MEDIA},
        {"\x30\x26\xB2\x75", FAMILY_MEDIA},
        {"AVI ", FAMILY_MEDIA, 8},
        {"#!AMR", FAMILY_MEDIA},
        {"MAC ", FAMILY_MEDIA},
        {"wvpk", FAMILY_MEDIA},
        {"TTA1", FAMILY_MEDIA},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (source_has_text(source, start + signs[i].offset, signs[i].magic)) {
            return source_has_text(source, start, "RIFX") ? FAMILY_RIFX : signs[i].family;
        }
    }
    return FAMILY_OTHER;
}

bool scan_has_file(Source* source, int64_t position) {
    return family_by_signature(source, position) != FAMILY_OTHER ||
           source_has_text(source, position, ".snd");
}

bool scan_has_tag(Source* source, int64_t position) {
    return source_has_text(source, position, "ID3") || source_has_text(source, position, "TAG") ||
           source_has_text(source, position, "APETAGEX") ||
           source_has_text(source, position, "LYRICSBEGIN");
}

static Family recognise(Scan* self, Source* source, const char* name) {
    uint8_t sync[2] = {0};
    source_read(source, self->start, sync, sizeof sync);
    const int named = audio_container_of_name(name);
    if (scan_has_file(source, self->start)) {
        return family_by_signature(source, self->start);
    }
    if (sync[0] == 0xFF && sync[1] >= 0xE0 && (sync[1] & 0x06U) == 0) {
        mpeg_scan_tail(self, source); // AAC starts as MPEG audio does, but with a layer of 0.
        return FAMILY_MEDIA;
    }
    if ((sync[0] == 0xFF && sync[1] >= 0xE0) || (named & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG) {
        return FAMILY_MPEG;
    }
    if (named >= AUDIO_M4A) {
        return FAMILY_MEDIA;
    }
    return self->start > 0 ? FAMILY_MPEG : FAMILY_OTHER;
}

// Taggers append tags to any file, recorders pad theirs with zeros, and one that died has written
// more sound than its header tells of.
void scan_remainder(Scan* self, Source* source, int64_t position, bool follows_audio) {
    enum { MOST_PADDING = 65536, SHORTEST_CHUNK = 8, ID3_V1_BYTES = 128 };
    if (source_has_text(source, position, "ID3")) {
        position = mpeg_take_id3(self, source, position);
        follows_audio = false;
    }
    const int64_t left = source->size - position;
    g_autoptr(GBytes) bytes = source_read_bytes(source, position, MOST_PADDING);
    Cursor cursor = cursor_on(bytes, LITTLE_END);
    bool is_padding = left <= MOST_PADDING;
    while (is_padding && cursor.left > 0) {
        is_padding = cursor_number(&cursor, 1) == 0;
    }
    if (source_has_text(source, position, "APETAGEX") ||
        (left == ID3_V1_BYTES && scan_has_tag(source, position))) {
        mpeg_scan_tail(self, source);
    } else if (scan_has_file(source, position)) {
        self->is_joined = true;
        self->end = position;
    } else if (!is_padding && left >= SHORTEST_CHUNK && follows_audio) {
        self->doubtful_bytes = source->size - self->audio_start - self->audio_bytes;
        self->audio_bytes += self->doubtful_bytes;
    } else if (!is_padding && left >= SHORTEST_CHUNK) {
        self->stray_bytes = left;
    }
}

static void scan_au(Scan* self, Source* source, Cursor* header) {
    enum { SIZE_AT = 8, ANNOTATION_AT = 24 };
    const int64_t start = (int64_t)cursor_number(header, 4);
    self->audio_start = MIN(start, source->size);
    const int64_t size = (int64_t)cursor_number(header, 4);
    const int64_t available = source->size - self->audio_start;
    self->is_unfinished = size == 0;
    self->is_truncated = size != UINT32_MAX && size > available;
    self->audio_bytes = size == 0 || size == UINT32_MAX ? available : MIN(size, available);
    self->size_field.position = SIZE_AT;
    self->size_field.width = 4;
    scan_remainder(self, source, self->audio_start + self->audio_bytes, true);
    uint8_t first_letter = 0;
    if (self->audio_start > ANNOTATION_AT &&
        source_read(source, ANNOTATION_AT, &first_letter, 1) > 0 && first_letter != 0) {
        metadata_add(self->metadata, "annotation", g_bytes_new(NULL, 0));
    }
}

/// The text in these headers is only noted, so that its loss can be named.
static void scan_other(Scan* self, Source* source) {
    g_autoptr(GBytes) header = source_read_bytes(source, 0, 12);
    Cursor cursor = cursor_on(header, BIG_END);
    if (cursor_skip_text(&cursor, ".snd")) {
        scan_au(self, source, &cursor);
    } else if (cursor_skip_text(&cursor, "NIST_1A")) {
        metadata_add(self->metadata, "SPHERE header", g_bytes_new(NULL, 0));
    }
}

bool scan_is_plain_wav(const Scan* self) {
    return family_is_wav(self->metadata->family) && self->audio_start != 0 &&
           wav_format(self->metadata).encoding != 0;
}

void scan_mend_header(const Scan* self, int64_t position, uint8_t* bytes, int64_t size) {
    const unsigned width = self->size_field.width;
    uint64_t value = (uint64_t)self->audio_bytes + self->size_field.excess;
    // All ones means "to the end", and AU's field has a sign.
    value = width == 4 && value > (self->metadata->family == FAMILY_OTHER ? INT32_MAX : UINT32_MAX)
                ? UINT32_MAX
                : value;
    uint8_t field[8];
    store_number(field, value, width, family_order(self->metadata->family));
    for (int64_t i = 0; i < width; i++) {
        const int64_t index = self->size_field.position + i - position;
        if (index >= 0 && index < size) {
            bytes[index] = field[i];
        }
    }
}

Scan scan_source(Source* source, const char* name) {
    Scan self = {.metadata = metadata_new(FAMILY_OTHER)};
    self.start = source_has_text(source, 0, "ID3") ? mpeg_take_id3(&self, source, 0) : 0;
    self.end = source->size;
    const bool is_pipe = source_is_pipe(source);
    const Family family =
        is_pipe ? family_by_signature(source, self.start) : recognise(&self, source, name);
    self.metadata->family = family;
    if (source_is_pipe(source) && family != FAMILY_RIFF && family != FAMILY_RIFX) {
        return self;
    }
    switch (family) {
    case FAMILY_OTHER:
        scan_other(&self, source);
        break;
    case FAMILY_FLAC:
        flac_scan(&self, source);
        mpeg_scan_tail(&self, source);
        break;
    case FAMILY_OGG:
        ogg_scan(&self, source);
        break;
    case FAMILY_MPEG:
        mpeg_scan_tail(&self, source);
        break;
    case FAMILY_MEDIA:
        break;
    default:
        chunks_scan(&self, source);
    }
    return self;
}
