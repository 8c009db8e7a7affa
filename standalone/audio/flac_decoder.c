// libFLAC numbers each frame that it finds after damage, which libsndfile does not pass on.
#include "decoder.h"

#include "error.h"

#include <FLAC/stream_decoder.h>
#include <math.h>

typedef struct {
    FLAC__StreamDecoder* codec;
    int64_t most_block_frames;
    bool met_damage;
    unsigned frames_in_step;
} Flac;

static FLAC__StreamDecoderReadStatus read_bytes(const FLAC__StreamDecoder* codec G_GNUC_UNUSED,
                                                FLAC__byte* bytes, size_t* size, void* decoder) {
    *size = (size_t)decoder_read_window(bytes, (sf_count_t)*size, decoder);
    return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                     : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

// With these four, libFLAC goes back for a good frame that it has read as part of a damaged one.
static FLAC__StreamDecoderSeekStatus seek(const FLAC__StreamDecoder* codec G_GNUC_UNUSED,
                                          FLAC__uint64 position, void* decoder) {
    codec_seek((sf_count_t)position, SEEK_SET, decoder);
    return FLAC__STREAM_DECODER_SEEK_STATUS_OK;
}

static FLAC__StreamDecoderTellStatus tell(const FLAC__StreamDecoder* codec G_GNUC_UNUSED,
                                          FLAC__uint64* position, void* decoder) {
    *position = (FLAC__uint64)((Decoder*)decoder)->window.position;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderLengthStatus get_size(const FLAC__StreamDecoder* codec G_GNUC_UNUSED,
                                                FLAC__uint64* size, void* decoder) {
    *size = (FLAC__uint64)((Decoder*)decoder)->window.size;
    return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
}

static FLAC__bool has_ended(const FLAC__StreamDecoder* codec G_GNUC_UNUSED, void* decoder) {
    return ((Decoder*)decoder)->window.position >= ((Decoder*)decoder)->window.size;
}

static void take_header(const FLAC__StreamDecoder* codec G_GNUC_UNUSED,
                        const FLAC__StreamMetadata* block, void* decoder) {
    Decoder* self = decoder;
    const FLAC__StreamMetadata_StreamInfo* info = &block->data.stream_info;
    const int encoding = audio_encoding_of_bits(info->bits_per_sample);
    ((Flac*)self->state)->most_block_frames = info->max_blocksize;
    self->format = (AudioFormat){
        .rate_hz = (int)info->sample_rate,
        .channels = info->channels,
        .type = SF_FORMAT_FLAC | encoding,
        .frames = info->total_samples > 0 ? (int64_t)info->total_samples : AUDIO_UNKNOWN_LENGTH,
        .valid_bits = info->bits_per_sample % 8 != 0 ? info->bits_per_sample : 0};
}

static void take_error(const FLAC__StreamDecoder* codec G_GNUC_UNUSED,
                       FLAC__StreamDecoderErrorStatus status G_GNUC_UNUSED, void* decoder) {
    ((Flac*)((Decoder*)decoder)->state)->met_damage = true;
}

static FLAC__StreamDecoderWriteStatus take_frame(const FLAC__StreamDecoder* codec G_GNUC_UNUSED,
                                                 const FLAC__Frame* frame,
                                                 const FLAC__int32* const* planes, void* decoder) {
    Decoder* self = decoder;
    const FLAC__FrameHeader* header = &frame->header;
    const size_t channels = header->channels;
    if (channels != self->format.channels || (int)header->sample_rate != self->format.rate_hz) {
        self->damage = "its sample rate or channels change part-way";
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    if (((Flac*)self->state)->frames_in_step++ > 0) {
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    }
    const int64_t start = (int64_t)header->number.sample_number;
    // A stream cut out of a longer one does not start at 0, and has no length in its header.
    const int64_t furthest = self->format.frames >= 0
                                 ? self->format.frames
                                 : self->position + 60LL * self->format.rate_hz;
    const bool met_damage = ((Flac*)self->state)->met_damage;
    const bool has_gap =
        start > self->position && start < furthest && (met_damage || self->position > 0);
    const int64_t gap = has_gap ? start - self->position : 0;
    if (gap > 0 || met_damage) {
        decoder_note_hole(self, gap);
    }
    double* samples = decoder_new_block(self, gap, header->blocksize);
    const double scale = ldexp(1.0, 1 - (int)header->bits_per_sample);
    for (size_t channel = 0; channel < channels; channel++) {
        for (size_t i = 0; i < header->blocksize; i++) {
            samples[i * channels + channel] = planes[channel][i] * scale;
        }
    }
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

/// libFLAC gives several frames in one step when it fills a gap itself, and version 1.4 then blanks
/// the good frame too. So that step is taken again, with what came before it forgotten.
static bool step(Decoder* self) {
    Flac* flac = self->state;
    const int64_t position = self->position;
    FLAC__uint64 start = 0;
    FLAC__stream_decoder_get_decode_position(flac->codec, &start);
    flac->frames_in_step = 0;
    const bool goes_on = FLAC__stream_decoder_process_single(flac->codec);
    if (flac->frames_in_step <= 1) {
        return goes_on;
    }
    decoder_new_block(self, 0, 0);
    self->position = position;
    self->window.position = (int64_t)start;
    flac->frames_in_step = 0;
    return FLAC__stream_decoder_flush(flac->codec) &&
           FLAC__stream_decoder_process_single(flac->codec);
}

static bool decode(Decoder* self) {
    Flac* flac = self->state;
    const int64_t before = self->position;
    const bool goes_on = step(self) && FLAC__stream_decoder_get_state(flac->codec) <
                                           FLAC__STREAM_DECODER_END_OF_STREAM;
    flac->met_damage = flac->met_damage && self->position == before;
    if (goes_on || self->position > before) {
        return true;
    }
    const int64_t missing = self->format.frames - self->position;
    if (missing <= 0 || missing > flac->most_block_frames || self->damage != NULL) {
        self->damage = self->damage == NULL && flac->met_damage && missing != 0
                           ? "damaged or truncated"
                           : self->damage;
        return false;
    }
    decoder_note_hole(self, missing);
    decoder_new_block(self, missing, 0);
    return true;
}

static void free_state(void* flac) {
    FLAC__stream_decoder_delete(((Flac*)flac)->codec);
    g_free(flac);
}

bool flac_open(Decoder* self, GError** error) {
    Flac* flac = self->state = g_new0(Flac, 1);
    flac->codec = FLAC__stream_decoder_new();
    self->free_state = free_state;
    self->decode = decode;
    FLAC__stream_decoder_init_stream(flac->codec, read_bytes, seek, tell, get_size, has_ended,
                                     take_frame, take_header, take_error, self);
    FLAC__stream_decoder_process_until_end_of_metadata(flac->codec);
    return self->format.channels > 0 || audio_fail(error, self->name, "its FLAC header is damaged");
}
