#include "reader.h"

#include "tags.h"

#include <libavutil/intreadwrite.h>

/// A jump in the timestamps shorter than this is jitter or drift, and a longer one is nonsense.
#define SHORTEST_GAP_SECONDS 0.05
#define LONGEST_GAP_SECONDS 3600.0

/// From `position` on, a frame's time is its position plus `offset`.
typedef struct {
    int64_t position;
    int64_t offset;
} Anchor;

struct MediaReader {
    MediaInfo info;
    Demuxer demuxer;
    const AVStream* stream;
    AVCodecContext* codec;
    AVFrame* frame;
    bool has_frame; ///< `frame` has not been given yet.
    bool is_draining;
    SwrContext* converter;
    int converted_format;
    GArray* samples;
    GArray* anchors;
    int64_t position;
    int64_t end_time; ///< In frames, if the file gives it exactly; otherwise 0.
};

static int64_t to_frames(const MediaReader* self, int64_t time) {
    return av.av_rescale_q(time, self->stream->time_base,
                           (AVRational){1, self->info.sound.rate_hz});
}

static bool decode_frame(MediaReader* self) {
    Demuxer* demuxer = &self->demuxer;
    for (;;) {
        int result = av.avcodec_receive_frame(self->codec, self->frame);
        if (result >= 0 || self->is_draining) {
            return result >= 0;
        }
        if (result == AVERROR(EAGAIN)) {
            self->is_draining = !demuxer_next(demuxer);
            // The decoder would take an empty packet for the end, or for a mistake.
            const bool is_wanted =
                self->is_draining ||
                (demuxer->packet->size > 0 && demuxer->packet->stream_index == self->stream->index);
            result = is_wanted ? av.avcodec_send_packet(self->codec,
                                                        self->is_draining ? NULL : demuxer->packet)
                               : 0;
        }
        demuxer->met_damage = demuxer->met_damage || result < 0;
    }
}

static bool find_track(MediaReader* self, unsigned track, GError** error) {
    const AVFormatContext* format = self->demuxer.format;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        if (format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
            self->info.tracks++ == track) {
            self->stream = format->streams[i];
        }
    }
    if (self->stream == NULL) {
        libav_fail(error, self->info.tracks == 0 ? "it has no sound" : "it has no sound track %u",
                   track + 1);
        return false;
    }
    demuxer_select(&self->demuxer, self->stream->index);
    return true;
}

/// FFmpeg trims such a stream wrongly if it is short, so its length is applied here.
static bool is_ogg_vorbis(const MediaReader* self) {
    return demuxer_is(&self->demuxer, "ogg") &&
           self->stream->codecpar->codec_id == AV_CODEC_ID_VORBIS && self->stream->duration > 0;
}

static bool open_codec(MediaReader* self, unsigned track, GError** error) {
    const AVCodecParameters* parameters = self->stream->codecpar;
    const AVCodec* codec = av.avcodec_find_decoder(parameters->codec_id);
    if (codec == NULL) {
        return libav_fail(error, "FFmpeg cannot decode its sound track %u%s", track + 1,
                          self->info.tracks > 1 ? "; --track chooses others" : "");
    }
    self->codec = libav_need(av.avcodec_alloc_context3(codec));
    av.avcodec_parameters_to_context(self->codec, parameters);
    self->codec->flags2 |= is_ogg_vorbis(self) ? AV_CODEC_FLAG2_SKIP_MANUAL : 0;
    self->codec->pkt_timebase = self->stream->time_base;
    self->frame = libav_need(av.av_frame_alloc());
    return libav_check(av.avcodec_open2(self->codec, codec, NULL), "its sound cannot be decoded",
                       error);
}

static void describe_sound(MediaReader* self) {
    enum { OPUS_RATE_AT = 12, WAV_SPEAKERS = 18 };
    const AVCodecContext* codec = self->codec;
    const AVCodecDescriptor* descriptor = av.avcodec_descriptor_get(codec->codec_id);
    const AVChannelLayout* layout = self->has_frame ? &self->frame->ch_layout : &codec->ch_layout;
    const enum AVSampleFormat format = av.av_get_packed_sample_fmt(codec->sample_fmt);
    const bool is_lossy = (descriptor->props & AV_CODEC_PROP_LOSSLESS) == 0;
    const bool has_speakers =
        layout->order == AV_CHANNEL_ORDER_NATIVE && layout->u.mask >> WAV_SPEAKERS == 0;
    const int bits = codec->bits_per_raw_sample > 0 ? codec->bits_per_raw_sample
                                                    : 8 * av.av_get_bytes_per_sample(format);
    self->info.sound = (MediaSound){
        .codec = descriptor->name,
        .rate_hz = self->has_frame ? self->frame->sample_rate : codec->sample_rate,
        .channels = (unsigned)layout->nb_channels,
        .channel_mask = has_speakers && layout->nb_channels > 2 ? (uint32_t)layout->u.mask : 0,
        .is_ambisonic = layout->order == AV_CHANNEL_ORDER_AMBISONIC ||
                        (layout->order == AV_CHANNEL_ORDER_CUSTOM &&
                         layout->u.map[0].id == AV_CHAN_AMBISONIC_BASE),
        .is_lossy = is_lossy,
        .bits = is_lossy || format == AV_SAMPLE_FMT_FLT || format == AV_SAMPLE_FMT_DBL
                    ? 0
                    : (unsigned)bits};
    if (codec->codec_id == AV_CODEC_ID_OPUS && codec->extradata_size >= OPUS_RATE_AT + 4) {
        self->info.recorded_rate_hz = (int)MIN(AV_RL32(codec->extradata + OPUS_RATE_AT), 48000);
    }
}

static void describe_file(MediaReader* self) {
    const AVFormatContext* format = self->demuxer.format;
    const AVStream* stream = self->stream;
    const bool is_mp4 = demuxer_is(&self->demuxer, "mov");
    self->info.container = is_mp4 ? "mp4" : format->iformat->name;
    self->info.container = demuxer_is(&self->demuxer, "matroska") ? "mkv" : self->info.container;
    self->info.frames = format->duration > 0
                            ? av.av_rescale_q(format->duration, AV_TIME_BASE_Q,
                                              (AVRational){1, self->info.sound.rate_hz})
                            : -1;
    if (stream->duration > 0) {
        self->info.frames = to_frames(self, stream->duration);
    }
    if (is_mp4 && stream->duration > 0 && stream->start_time != AV_NOPTS_VALUE) {
        self->end_time = to_frames(self, stream->start_time) + self->info.frames;
    }
    if (is_ogg_vorbis(self) && self->has_frame && self->frame->pts != AV_NOPTS_VALUE) {
        self->end_time = to_frames(self, self->frame->pts) + self->info.frames;
    }
    tags_describe(&self->info, format);
}

MediaReader* media_reader_new(const MediaInput* input, unsigned track, GError** error) {
    MediaReader* self = g_new0(MediaReader, 1);
    self->info.tags = g_ptr_array_new_with_free_func(g_free);
    self->info.covers = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    self->samples = g_array_new(FALSE, FALSE, sizeof(double));
    self->anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    if (demuxer_open(&self->demuxer, input, error) && find_track(self, track, error) &&
        open_codec(self, track, error)) {
        // Only a decoded frame tells the true rate and channels of some codecs, such as HE-AAC.
        self->has_frame = decode_frame(self);
        describe_sound(self);
        if (self->info.sound.rate_hz > 0 && self->info.sound.channels > 0) {
            describe_file(self);
            return self;
        }
        libav_fail(error, "its sound cannot be decoded");
    }
    media_reader_free(self);
    return NULL;
}

const MediaInfo* media_reader_info(const MediaReader* self) {
    return &self->info;
}

/// Returns the gap before the frame. Any other jump in the timestamps is noted as an anchor.
static int64_t follow_clock(MediaReader* self, bool follows_damage) {
    const int64_t stamp = self->frame->pts;
    const bool is_first = self->anchors->len == 0;
    const int64_t expected = reader_time(self, self->position);
    const bool is_sane = stamp > -INT64_MAX / 1000000 && stamp < INT64_MAX / 1000000;
    const int64_t time =
        is_sane ? CLAMP(to_frames(self, stamp), -INT64_MAX / 4, INT64_MAX / 4) : expected;
    const double rate_hz = self->info.sound.rate_hz;
    const double jump = (double)(time - expected) / rate_hz;
    // Vorbis is stamped by the block, and not by the sample.
    const double tolerance = self->codec->codec_id == AV_CODEC_ID_VORBIS
                                 ? MAX(SHORTEST_GAP_SECONDS, 2048 / rate_hz)
                                 : MAX(0.0005, 0.99 * av_q2d(self->stream->time_base));
    if (!is_first && fabs(jump) <= tolerance) {
        return 0;
    }
    if (!is_first && jump > (follows_damage ? 0.0 : SHORTEST_GAP_SECONDS) &&
        jump < LONGEST_GAP_SECONDS) {
        return time - expected;
    }
    const Anchor anchor = {self->position, time - self->position};
    g_array_append_val(self->anchors, anchor);
    return 0;
}

static bool convert(MediaReader* self) {
    const AVFrame* frame = self->frame;
    const int channels = frame->ch_layout.nb_channels;
    if (frame->sample_rate != self->info.sound.rate_hz ||
        (unsigned)channels != self->info.sound.channels) {
        return false;
    }
    if (self->converter == NULL || self->converted_format != frame->format) {
        av.swr_free(&self->converter);
        self->converter = libav_converter(frame->format, AV_SAMPLE_FMT_DBL, channels);
        self->converted_format = frame->format;
    }
    uint8_t* samples =
        (uint8_t*)g_array_set_size(self->samples, (guint)(frame->nb_samples * channels))->data;
    return self->converter != NULL && av.swr_convert(self->converter, &samples, frame->nb_samples,
                                                     (const uint8_t**)frame->extended_data,
                                                     frame->nb_samples) == frame->nb_samples;
}

bool media_reader_next(MediaReader* self, MediaBlock* block, const char** damage) {
    if (!self->has_frame && !decode_frame(self)) {
        const int64_t missing = self->end_time - reader_time(self, self->position);
        if (self->demuxer.met_damage ||
            (self->end_time > 0 && missing > self->info.sound.rate_hz / 4)) {
            *damage = "damaged or truncated";
        }
        return false;
    }
    self->has_frame = false;
    if (!convert(self)) {
        *damage = "its sample rate or channels change part-way";
        return false;
    }
    const bool follows_damage = self->demuxer.met_damage;
    self->demuxer.met_damage = false;
    const int64_t gap = follow_clock(self, follows_damage);
    self->position += gap;
    // What follows the end in the last frame is the encoder's padding.
    const int64_t left = self->end_time - reader_time(self, self->position);
    const int64_t count = self->end_time > 0 && left > 0 ? MIN(left, self->frame->nb_samples)
                                                         : self->frame->nb_samples;
    *block = (MediaBlock){gap, follows_damage, (const void*)self->samples->data, (size_t)count};
    self->position += count;
    return true;
}

int64_t media_reader_bit_rate(const MediaReader* self) {
    if (demuxer_is(&self->demuxer, "mov") && self->stream->codecpar->bit_rate > 0) {
        return self->stream->codecpar->bit_rate;
    }
    Demuxer demuxer;
    double bits = 0.0;
    double start = HUGE_VAL;
    double end = 0.0;
    if (demuxer_open(&demuxer, &self->demuxer.input, NULL)) {
        demuxer_select(&demuxer, self->stream->index);
        while (demuxer_next(&demuxer)) {
            const AVPacket* packet = demuxer.packet;
            bits += 8.0 * packet->size;
            if (packet->pts != AV_NOPTS_VALUE) {
                start = fmin(start, (double)packet->pts);
                end = (double)packet->pts + (double)packet->duration;
            }
        }
    }
    demuxer_close(&demuxer);
    return end > start ? (int64_t)fmin(bits / (end - start) / av_q2d(self->stream->time_base), 1e9)
                       : 0;
}

const MediaInput* reader_input(const MediaReader* self) {
    return &self->demuxer.input;
}

int reader_stream(const MediaReader* self) {
    return self->stream->index;
}

int64_t reader_time(const MediaReader* self, int64_t position) {
    const Anchor* anchors = (const void*)self->anchors->data;
    size_t count = self->anchors->len;
    while (count > 1 && anchors[count - 1].position > position) {
        count--;
    }
    return count > 0 ? position + anchors[count - 1].offset : position;
}

void media_reader_free(MediaReader* self) {
    if (self == NULL) {
        return;
    }
    if (self->codec != NULL) {
        av.swr_free(&self->converter);
        av.av_frame_free(&self->frame);
        av.avcodec_free_context(&self->codec);
    }
    demuxer_close(&self->demuxer);
    g_ptr_array_unref(self->info.tags);
    g_ptr_array_unref(self->info.covers);
    g_array_unref(self->samples);
    g_array_unref(self->anchors);
    g_free(self);
}
