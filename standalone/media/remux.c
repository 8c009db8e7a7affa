#include "remux.h"

#include "reader.h"
#include "tags.h"

bool container_takes(const AVOutputFormat* container, enum AVCodecID codec) {
    if (g_str_equal(container->name, "webm")) {
        return codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9 || codec == AV_CODEC_ID_AV1 ||
               codec == AV_CODEC_ID_OPUS || codec == AV_CODEC_ID_VORBIS ||
               codec == AV_CODEC_ID_WEBVTT;
    }
    // FFmpeg lists these for QuickTime, and then refuses them.
    if (g_str_equal(container->name, "mov") &&
        (codec == AV_CODEC_ID_OPUS || codec == AV_CODEC_ID_FLAC)) {
        return false;
    }
    return av.avformat_query_codec(container, codec, FF_COMPLIANCE_EXPERIMENTAL) > 0;
}

int write_packet(AVFormatContext* target, const AVStream* stream, AVPacket* packet, AVRational base,
                 int64_t* last_time) {
    av.av_packet_rescale_ts(packet, base, stream->time_base);
    // Players accept times that stand still or step back, and muxers do not.
    const int64_t earliest = *last_time + ((target->oformat->flags & AVFMT_TS_NONSTRICT) == 0);
    if (packet->dts != AV_NOPTS_VALUE) {
        *last_time = packet->dts = MAX(packet->dts, earliest);
        packet->pts = MAX(packet->pts, packet->dts);
    }
    packet->stream_index = stream->index;
    return av.av_interleaved_write_frame(target, packet);
}

static AVStream* add_stream(Remux* self, const AVStream* source) {
    AVStream* stream = libav_need(av.avformat_new_stream(self->target, NULL));
    stream->disposition = source->disposition;
    av.av_dict_copy(&stream->metadata, source->metadata, 0);
    return stream;
}

static void attach_cover(Remux* self, const AVStream* source) {
    AVStream* stream = add_stream(self, source);
    const AVPacket* cover = &source->attached_pic;
    stream->disposition = 0;
    stream->codecpar->codec_type = AVMEDIA_TYPE_ATTACHMENT;
    stream->codecpar->extradata =
        libav_need(av.av_mallocz((size_t)cover->size + AV_INPUT_BUFFER_PADDING_SIZE));
    stream->codecpar->extradata_size = cover->size;
    memcpy(stream->codecpar->extradata, cover->data, (size_t)cover->size);
    const bool is_png = source->codecpar->codec_id == AV_CODEC_ID_PNG;
    av.av_dict_set(&stream->metadata, "filename", is_png ? "cover.png" : "cover.jpg",
                   AV_DICT_DONT_OVERWRITE);
    av.av_dict_set(&stream->metadata, "mimetype", is_png ? "image/png" : "image/jpeg",
                   AV_DICT_DONT_OVERWRITE);
}

static AVStream* add_copy(Remux* self, const AVStream* source) {
    AVStream* stream = add_stream(self, source);
    AVCodecParameters* codec = stream->codecpar;
    av.avcodec_parameters_copy(codec, source->codecpar);
    const struct AVCodecTag* const* tags = self->target->oformat->codec_tag;
    if (tags == NULL || av.av_codec_get_id(tags, codec->codec_tag) != codec->codec_id) {
        codec->codec_tag = 0;
    }
    stream->time_base = source->time_base;
    stream->avg_frame_rate = source->avg_frame_rate;
    stream->sample_aspect_ratio = source->sample_aspect_ratio;
#if STREAMS_HAVE_SIDE_DATA
    for (int i = 0; i < source->nb_side_data; i++) {
        const AVPacketSideData* data = &source->side_data[i];
        memcpy(libav_need(av.av_stream_new_side_data(stream, data->type, data->size)), data->data,
               data->size);
    }
#endif
    return stream;
}

static bool copy_stream(Remux* self, const AVStream* source, const MediaPlan* plan,
                        GError** error) {
    const AVCodecParameters* codec = source->codecpar;
    const AVOutputFormat* container = self->target->oformat;
    const bool is_matroska = g_str_equal(container->name, "matroska");
    const bool is_cover = (source->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    const bool is_video = codec->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover;
    const bool is_for_sound =
        g_str_equal(plan->container, "m4a") || g_str_equal(plan->container, "mka");
    const bool is_taken = codec->codec_type == AVMEDIA_TYPE_DATA
                              ? codec->codec_tag == MKTAG('g', 'p', 'm', 'd') && !is_matroska &&
                                    container_takes(container, codec->codec_id)
                              : container_takes(container, codec->codec_id);
    // The muxer makes MP4's chapter and timecode tracks anew.
    const bool is_remade =
        codec->codec_type == AVMEDIA_TYPE_DATA && (codec->codec_tag == MKTAG('t', 'm', 'c', 'd') ||
                                                   codec->codec_tag == MKTAG('t', 'e', 'x', 't'));
    if (is_cover && is_matroska) {
        attach_cover(self, source);
    } else if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT && is_matroska) {
        add_copy(self, source);
    } else if (is_video && !is_for_sound && !is_taken) {
        return libav_fail(error, "%s cannot hold its %s video; mkv can", plan->container,
                          av.avcodec_get_name(codec->codec_id));
    } else if (is_cover ? container->codec_tag != NULL && !g_str_equal(container->name, "mov")
                        : is_taken && !(is_video && is_for_sound)) {
        self->copies[source->index] = add_copy(self, source);
    } else if (!is_remade) {
        const char* kind = is_cover ? "cover" : av.av_get_media_type_string(codec->codec_type);
        g_ptr_array_add(plan->lost, g_strdup_printf("stream %d (%s)", source->index,
                                                    kind != NULL ? kind : "unknown"));
    }
    return true;
}

static void copy_chapters(AVFormatContext* target, const AVFormatContext* source) {
    target->chapters = libav_need(av.av_mallocz((source->nb_chapters + 1) * sizeof(AVChapter*)));
    for (; target->nb_chapters < source->nb_chapters; target->nb_chapters++) {
        const AVChapter* original = source->chapters[target->nb_chapters];
        AVChapter* chapter = libav_need(av.av_malloc(sizeof *chapter));
        *chapter = *original;
        chapter->metadata = NULL;
        av.av_dict_copy(&chapter->metadata, original->metadata, 0);
        target->chapters[target->nb_chapters] = chapter;
    }
}

bool remux_open(Remux* self, AVFormatContext* target, const MediaPlan* plan, AVStream** streams,
                GError** error) {
    *self = (Remux){.target = target, .seconds = -HUGE_VAL, .has_ended = true};
    if (!demuxer_open(&self->demuxer, reader_input(plan->tracks->origin), error)) {
        return false;
    }
    const AVFormatContext* source = self->demuxer.format;
    self->count = source->nb_streams;
    self->copies = g_new0(AVStream*, self->count);
    self->last_times = g_new(int64_t, self->count);
    for (unsigned i = 0; i < self->count; i++) {
        unsigned track = 0;
        while (track < plan->track_count && reader_stream(plan->tracks[track].origin) != (int)i) {
            track++;
        }
        if (track < plan->track_count) {
            streams[track] = add_stream(self, source->streams[i]);
            tags_remove_stale(&streams[track]->metadata, plan);
        } else if (!copy_stream(self, source->streams[i], plan, error)) {
            return false;
        }
        source->streams[i]->discard = self->copies[i] != NULL ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
        self->has_ended = self->has_ended && self->copies[i] == NULL;
        self->last_times[i] = INT64_MIN;
    }
    copy_chapters(target, source);
    av.av_dict_copy(&target->metadata, source->metadata, 0);
    tags_remove_stale(&target->metadata, plan);
    return true;
}

int remux_until(Remux* self, double seconds) {
    int result = 0;
    while (result >= 0 && self->copies != NULL && !self->has_ended && self->seconds < seconds) {
        self->has_ended = !demuxer_next(&self->demuxer);
        AVPacket* packet = self->demuxer.packet;
        const unsigned index = (unsigned)packet->stream_index;
        if (!self->has_ended && index < self->count && self->copies[index] != NULL) {
            const AVRational base = self->demuxer.format->streams[index]->time_base;
            self->seconds = (double)packet->dts * av_q2d(base);
            result = write_packet(self->target, self->copies[index], packet, base,
                                  &self->last_times[index]);
        }
    }
    return result;
}

void remux_close(Remux* self) {
    demuxer_close(&self->demuxer);
    g_free(self->copies);
    g_free(self->last_times);
}
