#include "wav.h"

#include "chunks.h"

#include <string.h>

enum { TAG_PCM = 1, TAG_FLOAT = 3, TAG_ALAW = 6, TAG_ULAW = 7, TAG_EXTENSIBLE = 0xFFFE };
enum { TAG_MPEG = 0x50, TAG_MP3 = 0x55 };
enum { GUID_TAIL_BYTES = 12, EXTENSION_BYTES = 22, DS64_BYTES = 28, HEADER_ALLOWANCE = 1 << 20 };

static const struct {
    int encoding;
    unsigned tag;
} encodings[] = {
    {SF_FORMAT_PCM_U8, TAG_PCM}, {SF_FORMAT_PCM_16, TAG_PCM},  {SF_FORMAT_PCM_24, TAG_PCM},
    {SF_FORMAT_PCM_32, TAG_PCM}, {SF_FORMAT_FLOAT, TAG_FLOAT}, {SF_FORMAT_DOUBLE, TAG_FLOAT},
    {SF_FORMAT_ALAW, TAG_ALAW},  {SF_FORMAT_ULAW, TAG_ULAW},
};

static const uint8_t speakers_guid[GUID_TAIL_BYTES] = {0x00, 0x00, 0x10, 0x00, 0x80, 0x00,
                                                       0x00, 0xAA, 0x00, 0x38, 0x9B, 0x71};
static const uint8_t ambisonic_guid[GUID_TAIL_BYTES] = {0x21, 0x07, 0xD3, 0x11, 0x86, 0x44,
                                                        0xC8, 0xC1, 0xCA, 0x00, 0x00, 0x00};

static int encoding_of(uint64_t tag, unsigned sample_bytes) {
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        if (encodings[i].tag == tag && audio_sample_bytes(encodings[i].encoding) == sample_bytes) {
            return encodings[i].encoding;
        }
    }
    return 0;
}

static unsigned tag_of(int encoding) {
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        if (encodings[i].encoding == encoding) {
            return encodings[i].tag;
        }
    }
    return 0;
}

/// Returns the tag that the extension holds.
static uint64_t read_extension(WavFormat* self, Cursor* cursor) {
    cursor_take(cursor, 2);
    const unsigned valid_bits = (unsigned)cursor_number(cursor, 2);
    if (valid_bits > 0 && valid_bits < self->valid_bits) {
        self->valid_bits = valid_bits;
    }
    self->is_extensible = true;
    self->channel_mask = (uint32_t)cursor_number(cursor, 4);
    const uint64_t tag = cursor_number(cursor, 4);
    const uint8_t* guid = cursor_take(cursor, GUID_TAIL_BYTES);
    self->is_ambisonic = guid != NULL && memcmp(guid, ambisonic_guid, GUID_TAIL_BYTES) == 0;
    return tag;
}

WavFormat wav_format(const Metadata* metadata) {
    WavFormat self = {0};
    const Chunk* chunk = metadata_find(metadata, "fmt ");
    if (chunk == NULL) {
        return self;
    }
    Cursor cursor = cursor_on(chunk->body, family_order(metadata->family));
    uint64_t tag = cursor_number(&cursor, 2);
    self.channels = (unsigned)cursor_number(&cursor, 2);
    self.rate_hz = (uint32_t)cursor_number(&cursor, 4);
    cursor_take(&cursor, 4);
    const uint64_t frame_bytes = cursor_number(&cursor, 2);
    self.valid_bits = (unsigned)cursor_number(&cursor, 2);
    const unsigned sample_bytes = (self.valid_bits + 7) / 8;
    tag = tag == TAG_EXTENSIBLE ? read_extension(&self, &cursor) : tag;
    self.encoding = encoding_of(tag, sample_bytes);
    self.is_mpeg = tag == TAG_MPEG || tag == TAG_MP3;
    if (cursor.overran || self.channels == 0 || self.rate_hz == 0 || self.rate_hz > INT_MAX) {
        self.flaw = "its format chunk is damaged";
    } else if (tag == TAG_PCM && sample_bytes > 4) {
        self.flaw = "its integer samples are wider than 32 bits";
    } else if (tag == TAG_PCM && sample_bytes == 3 && frame_bytes == 4ULL * self.channels) {
        self.flaw = "its 24-bit samples lie in 4-byte slots, and it does not say at which end";
    }
    return self;
}

static GBytes* format_chunk(const AudioFormat* format, const Metadata* metadata) {
    const ByteOrder order = family_order(metadata->family);
    const WavFormat old = wav_format(metadata);
    const unsigned tag = tag_of(format->type & SF_FORMAT_SUBMASK);
    const uint64_t sample_bytes = audio_sample_bytes(format->type);
    const bool is_extensible = (format->type & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAVEX ||
                               old.is_extensible || metadata->channel_mask != 0 ||
                               format->channels > 2;
    GByteArray* body = g_byte_array_new();
    put_number(body, is_extensible ? TAG_EXTENSIBLE : tag, 2, order);
    put_number(body, format->channels, 2, order);
    put_number(body, (uint64_t)format->rate_hz, 4, order);
    put_number(body, (uint64_t)format->rate_hz * format->channels * sample_bytes, 4, order);
    put_number(body, format->channels * sample_bytes, 2, order);
    put_number(body, 8 * sample_bytes, 2, order);
    if (is_extensible) {
        put_number(body, EXTENSION_BYTES, 2, order);
        put_number(body, 8 * sample_bytes, 2, order);
        put_number(body, metadata->channel_mask, 4, order);
        put_number(body, tag, 4, order);
        g_byte_array_append(body, old.is_ambisonic ? ambisonic_guid : speakers_guid,
                            GUID_TAIL_BYTES);
    } else if (tag != TAG_PCM) {
        put_number(body, 0, 2, order);
    }
    return g_byte_array_free_to_bytes(body);
}

WavLayout wav_layout(const AudioFormat* format, const Metadata* metadata, bool is_pipe) {
    const int encoding = format->type & SF_FORMAT_SUBMASK;
    WavLayout self = {.metadata = metadata_new(metadata->family),
                      .frame_bytes = (size_t)format->channels * audio_sample_bytes(encoding),
                      .is_rf64 = (format->type & SF_FORMAT_TYPEMASK) == SF_FORMAT_RF64};
    const bool keeps_format = wav_format(metadata).encoding == encoding;
    if (!keeps_format) {
        metadata_add(self.metadata, "fmt ", format_chunk(format, metadata));
    }
    if (!keeps_format && tag_of(encoding) != TAG_PCM) {
        metadata_add(self.metadata, "fact", g_bytes_new(NULL, 0));
    }
    // libsndfile would read whatever follows the samples of a W64 as more of them.
    const bool may_trail = !is_pipe && metadata->family != FAMILY_W64;
    for (size_t i = 0; i < metadata->chunks->len; i++) {
        Chunk chunk = *metadata_chunk(metadata, i);
        const bool describes_format = chunk_is(&chunk, "fmt ") || chunk_is(&chunk, "fact");
        chunk.follows_audio = chunk.follows_audio && may_trail && !describes_format;
        if (keeps_format || !describes_format) {
            metadata_add_like(self.metadata, &chunk, g_bytes_ref(chunk.body));
        }
    }
    const uint64_t safe_frames =
        (UINT32_MAX - HEADER_ALLOWANCE - metadata->size) / self.frame_bytes;
    const bool may_be_long = format->frames < 0 ? !is_pipe : (uint64_t)format->frames > safe_frames;
    self.may_grow = metadata->family == FAMILY_RIFF && (self.is_rf64 || may_be_long);
    return self;
}

static void put_chunks(const WavLayout* self, GByteArray* to, bool follows_audio, int64_t frames) {
    const Family family = self->metadata->family;
    uint8_t count[8];
    const bool is_wide = family == FAMILY_W64;
    store_number(count, MIN((uint64_t)frames, is_wide ? INT64_MAX : UINT32_MAX), is_wide ? 8 : 4,
                 family_order(family));
    g_autoptr(GBytes) fact = g_bytes_new(count, is_wide ? 8 : 4);
    for (size_t i = 0; i < self->metadata->chunks->len; i++) {
        const Chunk* chunk = metadata_chunk(self->metadata, i);
        if (chunk->follows_audio == follows_audio) {
            chunk_put(to, family, chunk->id, chunk_is(chunk, "fact") ? fact : chunk->body);
        }
    }
}

GBytes* wav_trailer(const WavLayout* self, int64_t frames) {
    GByteArray* trailer = g_byte_array_new();
    if (self->metadata->family != FAMILY_W64) {
        put_zeros(trailer, chunk_padding(FAMILY_RIFF, (uint64_t)frames * self->frame_bytes));
    }
    put_chunks(self, trailer, true, frames);
    return g_byte_array_free_to_bytes(trailer);
}

static GBytes* w64_header(const WavLayout* self, int64_t frames) {
    enum { CHUNK_HEADER_BYTES = 24, FILE_SIZE_AT = 16 };
    static const uint8_t start[CHUNK_HEADER_BYTES] = {'r',  'i',  'f',  'f',  0x2E, 0x91, 0xCF,
                                                      0x11, 0xA5, 0xD6, 0x28, 0xDB, 0x04, 0xC1};
    const uint64_t audio_bytes = (uint64_t)frames * self->frame_bytes;
    GByteArray* header = g_byte_array_append(g_byte_array_new(), start, sizeof start);
    chunk_put_id(header, FAMILY_W64, "wave");
    put_chunks(self, header, false, frames);
    chunk_put_id(header, FAMILY_W64, "data");
    put_number(header, frames < 0 ? INT64_MAX : CHUNK_HEADER_BYTES + audio_bytes, 8, LITTLE_END);
    store_number(header->data + FILE_SIZE_AT, frames < 0 ? UINT64_MAX : header->len + audio_bytes,
                 8, LITTLE_END);
    return g_byte_array_free_to_bytes(header);
}

static GBytes* riff_header(const WavLayout* self, int64_t frames) {
    const ByteOrder order = family_order(self->metadata->family);
    g_autoptr(GByteArray) chunks = g_byte_array_new();
    put_chunks(self, chunks, false, frames);
    g_autoptr(GBytes) trailer = wav_trailer(self, frames);
    const bool is_known = frames >= 0;
    const uint64_t audio_bytes = is_known ? (uint64_t)frames * self->frame_bytes : 0;
    const uint64_t file_bytes = 4 + (self->may_grow ? 8U + DS64_BYTES : 0U) + chunks->len + 8 +
                                audio_bytes + g_bytes_get_size(trailer);
    const bool is_rf64 = is_known && (self->is_rf64 || file_bytes >= UINT32_MAX);
    if (is_rf64 && !self->may_grow) {
        return NULL;
    }
    const bool has_sizes = is_known && !is_rf64;
    GByteArray* header = g_byte_array_new();
    const char* plain_magic = order == BIG_END ? "RIFX" : "RIFF";
    put_text(header, is_rf64 ? "RF64" : plain_magic);
    put_number(header, has_sizes ? file_bytes : UINT32_MAX, 4, order);
    put_text(header, "WAVE");
    if (self->may_grow) {
        put_text(header, is_rf64 ? "ds64" : "JUNK");
        put_number(header, DS64_BYTES, 4, order);
        put_number(header, is_rf64 ? file_bytes : 0, 8, order);
        put_number(header, is_rf64 ? audio_bytes : 0, 8, order);
        put_number(header, is_rf64 ? (uint64_t)frames : 0, 8, order);
        put_zeros(header, 4);
    }
    g_byte_array_append(header, chunks->data, chunks->len);
    put_text(header, "data");
    put_number(header, has_sizes ? audio_bytes : UINT32_MAX, 4, order);
    return g_byte_array_free_to_bytes(header);
}

GBytes* wav_header(const WavLayout* self, int64_t frames) {
    return (self->metadata->family == FAMILY_W64 ? w64_header : riff_header)(self, frames);
}
