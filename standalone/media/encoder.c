#include "encoder.h"

enum { PCM_FRAME_SIZE = 1024, OPUS_FAMILY_AT = 18, OPUS_AMBISONIC = 2, VORBIS_TOP_RATE_HZ = 50000 };

/// In kb/s. MPEG audio and AC-3 have only these.
static const int fixed_rates[] = {32,  48,  56,  64,  80,  96,  112, 128, 160,
                                  192, 224, 256, 320, 384, 448, 512, 576, 640};

const AVCodec* encoder_find(const char* codec) {
    const AVCodecDescriptor* descriptor = av.avcodec_descriptor_get_by_name(codec);
    const AVCodec* found = descriptor != NULL ? av.avcodec_find_encoder(descriptor->id) : NULL;
    return found != NULL && (found->capabilities & AV_CODEC_CAP_EXPERIMENTAL) == 0 ? found : NULL;
}

static int64_t highest_bit_rate(const AVCodecContext* codec) {
    const int64_t channels = codec->ch_layout.nb_channels;
    const int64_t rate_hz = codec->sample_rate;
    switch (codec->codec_id) {
    case AV_CODEC_ID_MP3:
        return rate_hz >= 32000 ? 320000 : rate_hz >= 16000 ? 160000 : 64000;
    case AV_CODEC_ID_MP2:
        return rate_hz < 32000 ? 160000 : channels * 192000;
    case AV_CODEC_ID_AC3:
        return 640000;
    case AV_CODEC_ID_OPUS:
        return channels * 256000;
    case AV_CODEC_ID_VORBIS:
        return channels * (rate_hz >= 40000 ? 240000 : rate_hz * 7 / 2);
    default:
        return channels * rate_hz * 6;
    }
}

static bool choose_bit_rate(AVCodecContext* codec, const MediaTrack* track, GError** error) {
    const enum AVCodecID id = codec->codec_id;
    const int64_t highest = highest_bit_rate(codec);
    if (track->bit_rate > highest) {
        return libav_fail(error, "%s of this rate and these channels takes at most %d kb/s",
                          track->sound.codec, (int)(highest / 1000));
    }
    if (id == AV_CODEC_ID_VORBIS && track->bit_rate == 0 &&
        (track->source_bit_rate == 0 || codec->sample_rate > VORBIS_TOP_RATE_HZ)) {
        codec->flags |= AV_CODEC_FLAG_QSCALE;
        codec->global_quality = 7 * FF_QP2LAMBDA;
        return true;
    }
    // A second encoding at a very low rate would sound far worse than the first.
    const int64_t least = (int64_t)track->sound.channels * MIN(codec->sample_rate, 48000) *
                          (track->source_bit_rate > 0 ? 4 : 6) / 3;
    // These two come out a little under what they are asked for.
    const int64_t margin =
        id == AV_CODEC_ID_AAC || id == AV_CODEC_ID_VORBIS ? track->source_bit_rate / 10 : 0;
    int64_t rate =
        track->bit_rate > 0 ? track->bit_rate : MAX(track->source_bit_rate + margin, least);
    if (id == AV_CODEC_ID_MP3 || id == AV_CODEC_ID_MP2 || id == AV_CODEC_ID_AC3) {
        size_t i = 0;
        while (i + 1 < G_N_ELEMENTS(fixed_rates) && fixed_rates[i] * 1010 < rate) {
            i++;
        }
        rate = track->bit_rate > 0 && id == AV_CODEC_ID_MP3 ? rate : fixed_rates[i] * 1000;
    }
    codec->bit_rate = MIN(rate, highest);
    codec->rc_min_rate = id == AV_CODEC_ID_VORBIS ? codec->bit_rate : 0;
    return true;
}

static void choose_layout(AVCodecContext* codec, const MediaSound* sound, AVDictionary** options) {
    enum { BACK_PAIR = 0x30, SIDE_PAIR = 0x600 };
    static const uint64_t vorbis_masks[] = {0, 0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
    const enum AVCodecID id = codec->codec_id;
    const unsigned channels = sound->channels;
    uint64_t mask = channels <= 2 ? vorbis_masks[channels] : sound->channel_mask;
    // These codecs have one surround pair, which FFmpeg puts at the back.
    const bool has_one_pair = id == AV_CODEC_ID_AAC || id == AV_CODEC_ID_ALAC ||
                              id == AV_CODEC_ID_OPUS || id == AV_CODEC_ID_VORBIS;
    if (has_one_pair && channels <= 6 && (mask & (BACK_PAIR | SIDE_PAIR)) == SIDE_PAIR) {
        mask ^= BACK_PAIR | SIDE_PAIR;
    }
    codec->ch_layout =
        (AVChannelLayout){.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = (int)channels};
    if (id == AV_CODEC_ID_OPUS &&
        (channels >= G_N_ELEMENTS(vorbis_masks) || mask != vorbis_masks[channels])) {
        av.av_dict_set(options, "mapping_family", "255", 0);
    } else if ((unsigned)__builtin_popcountll(mask) == channels) {
        av.av_channel_layout_from_mask(&codec->ch_layout, mask);
    } else if (sound->is_lossy || id == AV_CODEC_ID_ALAC) {
        av.av_channel_layout_default(&codec->ch_layout, (int)channels);
    }
}

/// Returns the encoder's narrowest format that holds the samples, or else its widest.
static enum AVSampleFormat choose_sample_format(const AVCodec* codec, const MediaSound* sound) {
    const int wanted = sound->bits > 0 && sound->bits <= 16 ? 2 : 4;
    enum AVSampleFormat best = codec->sample_fmts[0];
    for (const enum AVSampleFormat* format = codec->sample_fmts; *format != AV_SAMPLE_FMT_NONE;
         format++) {
        const bool is_float = av.av_get_packed_sample_fmt(*format) == AV_SAMPLE_FMT_FLT;
        if (av.av_get_bytes_per_sample(*format) == wanted &&
            (is_float == (sound->bits == 0) || av.av_get_bytes_per_sample(best) != wanted)) {
            best = *format;
        }
    }
    return best;
}

static bool check_rate(const AVCodec* codec, const MediaSound* sound, GError** error) {
    g_autoptr(GString) rates = g_string_new(NULL);
    for (const int* rate = codec->supported_samplerates; rate != NULL && *rate != 0; rate++) {
        if (*rate == sound->rate_hz) {
            return true;
        }
        g_string_append_printf(rates, "%s%d", rates->len > 0 ? ", " : "", *rate);
    }
    return rates->len == 0 || libav_fail(error, "%s cannot hold %d Hz; its sample rates are %s",
                                         sound->codec, sound->rate_hz, rates->str);
}

bool encoder_open(Encoder* self, const MediaTrack* track, bool has_global_header, GError** error) {
    const MediaSound* sound = &track->sound;
    const AVCodec* found = encoder_find(sound->codec);
    if (found == NULL) {
        return libav_fail(error, "this FFmpeg has no encoder for %s", sound->codec);
    }
    AVCodecContext* codec = self->codec = libav_need(av.avcodec_alloc_context3(found));
    AVDictionary* options = NULL;
    codec->sample_rate = sound->rate_hz;
    codec->time_base = (AVRational){1, sound->rate_hz};
    codec->sample_fmt = choose_sample_format(found, sound);
    codec->bits_per_raw_sample = (int)sound->bits;
    codec->flags |= has_global_header ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
    choose_layout(codec, sound, &options);
    av.av_dict_set(&options, "vbr", "off", 0); // Opus would go far under its rate in the pauses.
    if (codec->codec_id == AV_CODEC_ID_AAC &&
        MAX(track->bit_rate, track->source_bit_rate) > 112000 * (int64_t)sound->channels) {
        // Otherwise the encoder stops at about 140 kb/s a channel, whatever it is asked for.
        av.av_dict_parse_string(&options, "aac_coder=fast,aac_is=0,aac_ms=0,aac_pns=0", "=", ",",
                                0);
    }
    g_autofree char* refusal = g_strdup_printf(
        "%s cannot hold %u-channel audio at this rate and bit rate", sound->codec, sound->channels);
    const bool is_open = check_rate(found, sound, error) &&
                         (!sound->is_lossy || choose_bit_rate(codec, track, error)) &&
                         libav_check(av.avcodec_open2(codec, found, &options), refusal, error);
    av.av_dict_free(&options);
    if (!is_open) {
        return false;
    }
    // Ambisonics are coded as discrete channels are, and FFmpeg's encoder knows only those.
    if (sound->is_ambisonic && codec->codec_id == AV_CODEC_ID_OPUS &&
        codec->extradata_size > OPUS_FAMILY_AT + 1) {
        codec->extradata[OPUS_FAMILY_AT] = OPUS_AMBISONIC;
    }
    self->frame_size = codec->frame_size > 0 ? (size_t)codec->frame_size : PCM_FRAME_SIZE;
    self->pending = g_new(double, self->frame_size * sound->channels);
    self->frame = libav_need(av.av_frame_alloc());
    self->converter = libav_converter(AV_SAMPLE_FMT_DBL, codec->sample_fmt, (int)sound->channels);
    return self->converter != NULL || libav_fail(error, "%s", refusal);
}

int encoder_take(Encoder* self, const double* frames, size_t count) {
    const size_t channels = (size_t)self->codec->ch_layout.nb_channels;
    const size_t taken = MIN(count, self->frame_size - self->pending_frames);
    memcpy(self->pending + self->pending_frames * channels, frames,
           taken * channels * sizeof *frames);
    self->pending_frames += taken;
    const int result = self->pending_frames == self->frame_size ? encoder_send(self) : 0;
    return result < 0 ? result : (int)taken;
}

int encoder_send(Encoder* self) {
    AVFrame* frame = self->frame;
    if (self->pending_frames == 0) {
        return 0;
    }
    av.av_frame_unref(frame);
    frame->nb_samples = (int)self->pending_frames;
    frame->format = self->codec->sample_fmt;
    frame->sample_rate = self->codec->sample_rate;
    frame->ch_layout = self->codec->ch_layout;
    frame->pts = self->frames_sent;
    self->frames_sent += frame->nb_samples;
    self->pending_frames = 0;
    int result = av.av_frame_get_buffer(frame, 0);
    if (result >= 0) {
        result =
            av.swr_convert(self->converter, frame->extended_data, frame->nb_samples,
                           (const uint8_t*[]){(const uint8_t*)self->pending}, frame->nb_samples);
    }
    return result < 0 ? result : av.avcodec_send_frame(self->codec, frame);
}

void encoder_close(Encoder* self) {
    av.avcodec_free_context(&self->codec);
    av.swr_free(&self->converter);
    av.av_frame_free(&self->frame);
    g_free(self->pending);
}
