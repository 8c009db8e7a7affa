#include "container.h"

#include "chunks.h"
#include "error.h"
#include "flac.h"

/// CAF's first chunk must be its description, which ends here.
enum { CAF_SECOND_CHUNK = 52 };

static void write_bytes(Sink* sink, GBytes* bytes) {
    sink_write(sink, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

// Encoders go back to fill in totals, which a pipe must do without.
static void write_at(Sink* sink, int64_t position, const void* bytes, int64_t size) {
    if (size > 0 && (sink_is_seekable(sink) || position == sink_size(sink))) {
        sink_seek(sink, position);
        sink_write(sink, bytes, (size_t)size);
    }
}

static void write_around_insert(ContainerWriter* self, const uint8_t* bytes, int64_t size) {
    const int64_t position = self->file.position;
    const int64_t before = CLAMP(self->insert_at - position, 0, size);
    write_at(self->sink, position, bytes, before);
    if (self->insert != NULL && before < size) {
        g_autoptr(GBytes) insert = g_steal_pointer(&self->insert);
        write_bytes(self->sink, insert);
        self->shift = (int64_t)g_bytes_get_size(insert);
        if (self->metadata->family == FAMILY_FLAC) {
            // This write is the encoder's own comment block, which the insert replaces.
            self->shift -= size;
            return;
        }
    }
    write_at(self->sink, position + before + self->shift, bytes + before, size - before);
}

static sf_count_t take_from_encoder(const void* bytes, sf_count_t size, void* container) {
    ContainerWriter* self = container;
    if (self->retagger != NULL) {
        ogg_retagger_write(self->retagger, bytes, (size_t)size);
    } else {
        write_around_insert(self, bytes, size);
    }
    self->file.position += size;
    self->file.size = MAX(self->file.size, self->file.position);
    return size;
}

void container_write(void* container, int64_t position, const void* bytes, size_t size) {
    ((ContainerWriter*)container)->file.position = position;
    take_from_encoder(bytes, (sf_count_t)size, container);
}

static GBytes* framed_chunks(const Metadata* metadata) {
    GByteArray* bytes = g_byte_array_new();
    for (size_t i = 0; i < metadata->chunks->len; i++) {
        const Chunk* chunk = metadata_chunk(metadata, i);
        chunk_put(bytes, metadata->family, chunk->id, chunk->body);
    }
    return g_byte_array_free_to_bytes(bytes);
}

static bool write_wav_header(ContainerWriter* self, int64_t frames, GError** error) {
    g_autoptr(GBytes) header = wav_header(&self->wav, frames);
    if (header == NULL) {
        return audio_fail(error, sink_name(self->sink),
                          "too long for this kind of WAV; RF64 would hold it");
    }
    sink_seek(self->sink, 0);
    write_bytes(self->sink, header);
    self->shift = (int64_t)g_bytes_get_size(header);
    return true;
}

static bool start_wav(ContainerWriter* self, const AudioFormat* format, GError** error) {
    self->wav = wav_layout(format, self->metadata, !sink_is_seekable(self->sink));
    return write_wav_header(self, format->frames, error);
}

bool container_open(ContainerWriter* self, Sink* sink, const AudioFormat* format,
                    const Metadata* metadata, GError** error) {
    *self = (ContainerWriter){.sink = sink, .metadata = metadata, .format = *format};
    // These start with an index, or with the encoder's delay and padding, known only at the end.
    if (audio_is_movie(format->type) || (format->type & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG) {
        sink_hold(sink);
    }
    const Chunk* id3 = metadata_find(metadata, CHUNK_ID3);
    const Chunk* comments = metadata_find(metadata, CHUNK_COMMENTS);
    switch (metadata->family) {
    case FAMILY_RIFF:
    case FAMILY_RIFX:
    case FAMILY_W64:
        return start_wav(self, format, error);
    case FAMILY_FLAC:
        self->insert = flac_blocks(metadata);
        self->insert_at = FLAC_FIRST_BLOCK;
        return true;
    case FAMILY_OGG:
        // The serial number is the same on every run, and seldom that of another recording.
        if (comments != NULL) {
            self->retagger = ogg_retagger_new(
                sink, comments->body, g_bytes_hash(comments->body) + (uint32_t)format->frames);
        }
        return true;
    case FAMILY_MPEG:
        self->insert = id3 != NULL ? g_bytes_ref(id3->body) : NULL;
        return true;
    case FAMILY_CAF:
        self->insert = framed_chunks(metadata);
        self->insert_at = CAF_SECOND_CHUNK;
        break;
    default:
        break;
    }
    return sink_is_seekable(self->sink) || (format->type & SF_FORMAT_TYPEMASK) == SF_FORMAT_RAW ||
           audio_fail(error, sink_name(self->sink),
                      "a pipe cannot take %s; wav and flac can be piped",
                      audio_container_name(format->type));
}

static void begin_encoding(ContainerWriter* self, SNDFILE* encoder) {
    const Family family = self->metadata->family;
    if (family == FAMILY_FLAC) {
        // Or a file of no frames would have no header either.
        sf_command(encoder, SFC_UPDATE_HEADER_NOW, NULL, 0);
    } else if (family == FAMILY_AIFF || family == FAMILY_CAF) {
        // The peak chunk holds the time of day, which would make each run's output differ.
        sf_command(encoder, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
        self->header_bytes = self->file.position;
        self->file.size = self->file.position;
        sink_truncate(self->sink, self->file.size + self->shift);
    }
}

SNDFILE* container_open_encoder(ContainerWriter* self, GError** error) {
    const AudioFormat* format = &self->format;
    const int endian = self->metadata->family == FAMILY_RIFX ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;
    const int raw = SF_FORMAT_RAW | (format->type & SF_FORMAT_SUBMASK) | endian;
    SF_INFO info = {.samplerate = format->rate_hz,
                    .channels = (int)format->channels,
                    .format = self->wav.metadata != NULL ? raw : format->type};
    SNDFILE* encoder =
        codec_open_encoder(&self->file, take_from_encoder, &info, sink_name(self->sink), error);
    if (encoder != NULL) {
        begin_encoding(self, encoder);
    }
    return encoder;
}

bool container_update(ContainerWriter* self, SNDFILE* encoder, int64_t frames, GError** error) {
    const Family family = self->metadata->family;
    if (family == FAMILY_AIFF || family == FAMILY_CAF || family == FAMILY_OTHER) {
        sf_command(encoder, SFC_UPDATE_HEADER_NOW, NULL, 0);
    }
    return self->wav.metadata == NULL || !sink_is_seekable(self->sink) ||
           write_wav_header(self, frames, error);
}

static void patch_aiff(ContainerWriter* self, int64_t position, int64_t value) {
    uint8_t field[4];
    store_number(field, (uint64_t)value, sizeof field, BIG_END);
    write_at(self->sink, position, field, sizeof field);
}

static void finish_aiff(ContainerWriter* self, int64_t frames) {
    enum {
        FORM_SIZE_AT = 4,
        FRAMES_AT = 22,
        PLAIN_HEADER_BYTES = 54,
        FVER_BYTES = 12,
        SSND_FIELDS = 8
    };
    g_autoptr(GBytes) chunks = framed_chunks(self->metadata);
    write_bytes(self->sink, chunks);
    patch_aiff(self, FORM_SIZE_AT, sink_size(self->sink) - 8);
    // libsndfile counts the byte that pads an odd size as sound.
    const int64_t bytes = frames * self->format.channels * audio_sample_bytes(self->format.type);
    if (bytes % 2 != 0) {
        patch_aiff(self, FRAMES_AT + (self->header_bytes > PLAIN_HEADER_BYTES ? FVER_BYTES : 0),
                   frames);
        patch_aiff(self, self->header_bytes - SSND_FIELDS - 4, bytes + SSND_FIELDS);
    }
}

static bool finish_wav(ContainerWriter* self, int64_t frames, GError** error) {
    const bool is_file = sink_is_seekable(self->sink);
    if (is_file || self->format.frames == frames) {
        g_autoptr(GBytes) trailer = wav_trailer(&self->wav, frames);
        write_bytes(self->sink, trailer);
    }
    return !is_file || write_wav_header(self, frames, error);
}

bool container_finish(ContainerWriter* self, int64_t frames, GError** error) {
    const Family family = self->metadata->family;
    const Chunk* old_tag = metadata_find(self->metadata, CHUNK_ID3_V1);
    sink_seek(self->sink, sink_size(self->sink));
    if (self->wav.metadata != NULL) {
        return finish_wav(self, frames, error);
    }
    if (audio_needs_media(self->format.type) && frames == 0) {
        return audio_fail(error, sink_name(self->sink), "%s cannot hold a recording of no length",
                          audio_container_name(self->format.type));
    }
    if (family == FAMILY_AIFF) {
        finish_aiff(self, frames);
    } else if (family == FAMILY_MPEG && old_tag != NULL) {
        write_bytes(self->sink, old_tag->body);
    }
    sink_release(self->sink);
    const bool has_wide_sizes =
        (family != FAMILY_AIFF && family != FAMILY_OTHER) || !sink_is_seekable(self->sink);
    return has_wide_sizes || sink_size(self->sink) <= UINT32_MAX ||
           audio_fail(error, sink_name(self->sink),
                      "this format cannot pass 4 GiB; use wav, flac or caf");
}

void container_clear(ContainerWriter* self) {
    metadata_free(self->wav.metadata);
    ogg_retagger_free(self->retagger);
    g_clear_pointer(&self->insert, g_bytes_unref);
}
