#include "demuxer.h"

enum { BUFFER_BYTES = 65536 };

/// Playlists and scripts, which name other files, are not among these.
#define FORMATS                                                                                    \
    "aac,ac3,amr,ape,asf,avi,dsf,dts,eac3,flv,iff,matroska,mov,mpc,mpc8,mpeg,mpegts,ogg,rm,shn,"   \
    "tta,wv"

static int read_bytes(void* demuxer, uint8_t* bytes, int size) {
    Demuxer* self = demuxer;
    const size_t count = self->input.read(self->input.file, self->position, bytes, (size_t)size);
    self->position += (int64_t)count;
    return count > 0 ? (int)count : AVERROR_EOF;
}

static int64_t seek(void* demuxer, int64_t position, int whence) {
    Demuxer* self = demuxer;
    if (whence == AVSEEK_SIZE) {
        return self->input.size;
    }
    return whence == SEEK_SET && position >= 0 ? self->position = position : AVERROR(EINVAL);
}

bool demuxer_open(Demuxer* self, const MediaInput* input, GError** error) {
    *self = (Demuxer){.input = *input};
    if (!libav_load(error)) {
        return false;
    }
    self->io = libav_need(av.avio_alloc_context(libav_need(av.av_malloc(BUFFER_BYTES)),
                                                BUFFER_BYTES, 0, self, read_bytes, NULL, seek));
    self->packet = libav_need(av.av_packet_alloc());
    self->format = libav_need(av.avformat_alloc_context());
    self->format->pb = self->io;
    AVDictionary* options = NULL;
    av.av_dict_set(&options, "format_whitelist", FORMATS, 0);
    av.av_dict_set(&options, "protocol_whitelist", "none", 0);
    const int result = av.avformat_open_input(&self->format, "", NULL, &options);
    av.av_dict_free(&options);
    if (result == AVERROR(EINVAL)) {
        return libav_fail(error, "not a recording, or not in a format that Tacet reads");
    }
    return libav_check(result, "it cannot be read", error) &&
           libav_check(av.avformat_find_stream_info(self->format, NULL), "it cannot be read",
                       error);
}

bool demuxer_is(const Demuxer* self, const char* name) {
    return g_str_has_prefix(self->format->iformat->name, name);
}

void demuxer_select(Demuxer* self, int stream) {
    for (unsigned i = 0; i < self->format->nb_streams; i++) {
        self->format->streams[i]->discard = (int)i == stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
}

bool demuxer_next(Demuxer* self) {
    int result = 0;
    libav_take_complaint();
    do {
        av.av_packet_unref(self->packet);
        result = av.av_read_frame(self->format, self->packet);
    } while (result >= 0 &&
             self->format->streams[self->packet->stream_index]->discard == AVDISCARD_ALL);
    // Matroska and Ogg step over damage, and tell of it only in the log.
    const bool has_complained =
        libav_take_complaint() && (demuxer_is(self, "matroska") || demuxer_is(self, "ogg"));
    self->met_damage = self->met_damage || has_complained ||
                       (result < 0 && result != AVERROR_EOF) ||
                       (self->packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    return result >= 0;
}

void demuxer_close(Demuxer* self) {
    if (self->io != NULL) {
        av.avformat_close_input(&self->format);
        av.av_packet_free(&self->packet);
        libav_free_io(self->io);
    }
}
