#include "encoder.h"
#include "reader.h"
#include "remux.h"
#include "tags.h"

#include <libavutil/intreadwrite.h>

enum { BUFFER_BYTES = 65536 };

#define FAILURE "it cannot be written"

typedef struct {
    Encoder encoder;
    const MediaReader* origin;
    const AVStream* stream;
    int64_t last_time;
    uint32_t padding; ///< Frames that the encoder has added at the end.
} Track;

struct MediaWriter {
    MediaOutput output;
    int64_t position;
    AVFormatContext* format;
    AVPacket* packet;
    Remux remux;
    Track* tracks;
    unsigned track_count;
};

static const AVOutputFormat* find_container(const char* extension) {
    g_autofree char* name = g_strconcat(".", extension, NULL);
    return av.av_guess_format(NULL, name, NULL);
}

static bool is_container(const MediaWriter* self, const char* name) {
    return g_str_equal(self->format->oformat->name, name);
}

bool media_can_encode(const char* container, const char* codec) {
    const AVOutputFormat* format = libav_load(NULL) ? find_container(container) : NULL;
    const AVCodec* encoder = format != NULL ? encoder_find(codec) : NULL;
    return encoder != NULL && container_takes(format, encoder->id);
}

#if LIBAVFORMAT_VERSION_MAJOR < 61
typedef uint8_t OutputByte;
#else
typedef const uint8_t OutputByte;
#endif

static int write_bytes(void* writer, OutputByte* bytes, int size) {
    MediaWriter* self = writer;
    self->output.write(self->output.file, self->position, bytes, (size_t)size);
    self->position += size;
    return size;
}

static int64_t seek(void* writer, int64_t position, int whence) {
    return whence == SEEK_SET ? ((MediaWriter*)writer)->position = position : AVERROR(ENOSYS);
}

static bool add_tracks(MediaWriter* self, const MediaPlan* plan, GError** error) {
    AVStream** streams = g_new0(AVStream*, plan->track_count);
    bool is_well = plan->tracks->origin == NULL ||
                   remux_open(&self->remux, self->format, plan, streams, error);
    for (unsigned i = 0; i < plan->track_count && is_well; i++) {
        AVStream* stream = streams[i] != NULL
                               ? streams[i]
                               : libav_need(av.avformat_new_stream(self->format, NULL));
        Track* track = &self->tracks[i];
        *track =
            (Track){.origin = plan->tracks[i].origin, .stream = stream, .last_time = INT64_MIN};
        is_well =
            encoder_open(&track->encoder, &plan->tracks[i],
                         (self->format->oformat->flags & AVFMT_GLOBALHEADER) != 0, error) &&
            libav_check(av.avcodec_parameters_from_context(stream->codecpar, track->encoder.codec),
                        FAILURE, error);
        stream->time_base = (AVRational){1, plan->tracks[i].sound.rate_hz};
    }
    g_free(streams);
    return is_well;
}

static bool write_header(MediaWriter* self, const MediaPlan* plan, GError** error) {
    AVFormatContext* format = self->format;
    AVDictionary* options = NULL;
    tags_add_planned(&format->metadata, plan);
    format->flags |= AVFMT_FLAG_BITEXACT; // Or each run would draw new serial numbers.
    format->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; // For FLAC and Dolby Vision in MP4.
    if (is_container(self, "mp4") || is_container(self, "ipod") || is_container(self, "mov")) {
        // Edit lists count in this unit, and so place the sound to the sample.
        av.av_dict_set_int(&options, "movie_timescale", plan->tracks->sound.rate_hz, 0);
        av.av_dict_set(&options, "movflags",
                       tags_need_free_keys(format, plan) ? "use_metadata_tags" : NULL, 0);
    } else if (is_container(self, "ogg")) {
        // FFmpeg misjudges the length of a stream that fits in one page.
        av.av_dict_set(&options, "page_duration", "200000", 0);
    } else if (is_container(self, "mp3")) {
        av.av_dict_set(&options, "id3v2_version", "0", 0);
    } else if (is_container(self, "matroska") || is_container(self, "webm")) {
        // The encoder's delay starts before 0, and must not push the picture past its chapters.
        av.av_dict_set(&options, "avoid_negative_ts", "disabled", 0);
    }
    const int result = av.avformat_write_header(format, &options);
    av.av_dict_free(&options);
    return libav_check(result, FAILURE, error);
}

MediaWriter* media_writer_new(const MediaOutput* output, const MediaPlan* plan, GError** error) {
    if (!libav_load(error)) {
        return NULL;
    }
    MediaWriter* self = g_new(MediaWriter, 1);
    *self = (MediaWriter){.output = *output,
                          .packet = libav_need(av.av_packet_alloc()),
                          .tracks = g_new0(Track, plan->track_count),
                          .track_count = plan->track_count};
    if (libav_check(av.avformat_alloc_output_context2(&self->format,
                                                      find_container(plan->container), NULL, ""),
                    FAILURE, error)) {
        self->format->pb =
            libav_need(av.avio_alloc_context(libav_need(av.av_malloc(BUFFER_BYTES)), BUFFER_BYTES,
                                             1, self, NULL, write_bytes, seek));
        if (add_tracks(self, plan, error) && write_header(self, plan, error)) {
            return self;
        }
    }
    media_writer_free(self);
    return NULL;
}

/// Sees that the container gets the encoder's delay and padding right. Returns false if the packet
/// is to be left out.
static bool account_for_padding(const MediaWriter* self, Track* track, AVPacket* packet) {
    enum { END_PADDING_AT = 4 };
    uint8_t* skip = av.av_packet_get_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, NULL);
    // MP3's muxer takes the last packet's padding for all of it.
    if (is_container(self, "mp3") && skip != NULL) {
        track->padding += AV_RL32(skip + END_PADDING_AT);
        AV_WL32(skip + END_PADDING_AT, track->padding);
    }
    // Bare AAC cannot mark the delay, which would make all of the sound late.
    return !is_container(self, "adts") || packet->pts >= 0;
}

/// Writes the packets that the encoder has ready, each at the time of the frames that it replaces.
static int write_packets(MediaWriter* self, Track* track) {
    AVPacket* packet = self->packet;
    const AVRational base = track->encoder.codec->time_base;
    int result = 0;
    while (result >= 0 && (result = av.avcodec_receive_packet(track->encoder.codec, packet)) >= 0) {
        if (!account_for_padding(self, track, packet)) {
            continue;
        }
        if (track->origin != NULL && packet->pts != AV_NOPTS_VALUE) {
            packet->pts = packet->dts = reader_time(track->origin, packet->pts);
        }
#if LIBAVFORMAT_VERSION_MAJOR < 60
        // Players take Opus's delay from Matroska's times, and this muxer does not add it.
        // It is rounded as the demuxer rounded it.
        if ((is_container(self, "matroska") || is_container(self, "webm")) &&
            track->encoder.codec->codec_id == AV_CODEC_ID_OPUS) {
            const AVRational tick = track->stream->time_base;
            const int64_t ticks =
                av.av_rescale_q(track->encoder.codec->initial_padding, base, tick);
            packet->pts = packet->dts += av.av_rescale_q(ticks, tick, base);
        }
#endif
        result = remux_until(&self->remux, (double)packet->dts * av_q2d(base));
        result = result < 0
                     ? result
                     : write_packet(self->format, track->stream, packet, base, &track->last_time);
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result;
}

bool media_writer_write(MediaWriter* self, unsigned track, const double* frames, size_t count,
                        GError** error) {
    Encoder* encoder = &self->tracks[track].encoder;
    const size_t channels = (size_t)encoder->codec->ch_layout.nb_channels;
    int result = 0;
    libav_take_complaint();
    for (size_t done = 0; done < count && result >= 0;) {
        result = encoder_take(encoder, frames + done * channels, count - done);
        done += (size_t)MAX(result, 0);
        result = result < 0 ? result : write_packets(self, &self->tracks[track]);
    }
    return libav_check(result, FAILURE, error);
}

bool media_writer_finish(MediaWriter* self, GError** error) {
    int result = 0;
    libav_take_complaint();
    for (Track* track = self->tracks; track < self->tracks + self->track_count; track++) {
        result = result < 0 ? result : encoder_send(&track->encoder);
        result = result < 0 ? result : write_packets(self, track);
        result = result < 0 ? result : av.avcodec_send_frame(track->encoder.codec, NULL);
        result = result < 0 ? result : write_packets(self, track);
    }
    result = result < 0 ? result : remux_until(&self->remux, HUGE_VAL);
    return libav_check(result < 0 ? result : av.av_write_trailer(self->format), FAILURE, error);
}

void media_writer_free(MediaWriter* self) {
    if (self == NULL) {
        return;
    }
    for (unsigned i = 0; i < self->track_count; i++) {
        encoder_close(&self->tracks[i].encoder);
    }
    remux_close(&self->remux);
    AVIOContext* io = self->format != NULL ? self->format->pb : NULL;
    av.avformat_free_context(self->format);
    libav_free_io(io);
    av.av_packet_free(&self->packet);
    g_free(self->tracks);
    g_free(self);
}
