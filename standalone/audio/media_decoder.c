#include "decoder.h"

#include "metadata/xiph.h"

#include <string.h>

static size_t read_bytes(void* decoder, int64_t position, void* bytes, size_t size) {
    Decoder* self = decoder;
    self->window.position = position;
    return (size_t)decoder_read_window(bytes, (sf_count_t)size, self);
}

static bool decode(Decoder* self) {
    MediaBlock block;
    if (!media_reader_next(self->media, &block, &self->damage)) {
        return false;
    }
    // A video's sound may pause, but an Ogg stream has no gaps of its own.
    if (block.follows_damage || (block.gap > 0 && self->scan->metadata->family == FAMILY_OGG)) {
        decoder_note_hole(self, block.gap);
    }
    double* frames = decoder_new_block(self, block.gap, block.count);
    memcpy(frames, block.frames, block.count * self->format.channels * sizeof *frames);
    return true;
}

static int64_t bit_rate(Decoder* self) {
    return media_reader_bit_rate(self->media);
}

static void free_state(void* media) {
    media_reader_free(media);
}

static void add_metadata(Metadata* metadata, const MediaInfo* info) {
    for (size_t i = 0; i < info->tags->len; i++) {
        const char* tag = info->tags->pdata[i];
        metadata_add(metadata, CHUNK_MEDIA_TAG, g_bytes_new(tag, strlen(tag)));
    }
    for (size_t i = 0; i < info->covers->len; i++) {
        enum { FRONT_COVER = 3 };
        Cursor cover = cursor_on(info->covers->pdata[i], BIG_END);
        const char* mime = cover.left > 0 && *cover.at == 0x89 ? "image/png" : "image/jpeg";
        metadata_add(metadata, CHUNK_PICTURE, xiph_picture(FRONT_COVER, mime, "", cover));
    }
    for (const char* const* extra = info->extras; *extra != NULL; extra++) {
        metadata_add(metadata, *extra, g_bytes_new(NULL, 0));
    }
}

static int type_of(const MediaInfo* info, const char* name) {
    const MediaSound* sound = &info->sound;
    const int named = audio_container_of_name(name);
    const int found = audio_container_of_extension(info->container);
    // The content does not tell m4a from mov, nor mkv from webm.
    const int container =
        found == 0 || (audio_is_movie(found) && audio_is_movie(named)) ? named : found;
    const int lossy = audio_encoding_of_name(sound->codec);
    const int encoding = sound->is_lossy
                             ? (audio_is_lossy(lossy) && lossy != 0 ? lossy : AUDIO_OTHER_LOSSY)
                             : audio_encoding_of_bits(sound->bits);
    return (audio_needs_media(container) ? container & SF_FORMAT_TYPEMASK : AUDIO_READ_ONLY) |
           encoding;
}

bool media_open(Decoder* self, unsigned track, GError** error) {
    self->media =
        media_reader_new(&(MediaInput){self, self->window.size, read_bytes}, track, error);
    if (self->media == NULL) {
        g_prefix_error(error, "%s: ", self->name);
        return false;
    }
    const MediaInfo* info = media_reader_info(self->media);
    const MediaSound* sound = &info->sound;
    self->state = self->media;
    self->free_state = free_state;
    self->decode = decode;
    self->bit_rate = sound->is_lossy ? bit_rate : NULL;
    self->format = (AudioFormat){.rate_hz = sound->rate_hz,
                                 .channels = sound->channels,
                                 .type = type_of(info, self->name),
                                 .frames = info->frames,
                                 .has_no_speakers = sound->channels > 2 && sound->channel_mask == 0,
                                 .may_be_longer = true,
                                 .recorded_rate_hz = info->recorded_rate_hz,
                                 .codec = sound->codec};
    Metadata* metadata = self->scan->metadata;
    metadata->channel_mask = sound->channel_mask;
    metadata->is_ambisonic = sound->is_ambisonic;
    if (metadata->family == FAMILY_MEDIA && !self->scan->has_media_tags) {
        add_metadata(metadata, info);
    } else if (g_strcmp0(*info->extras, CHUNK_VIDEO) == 0 && !self->scan->has_media_tags) {
        metadata_add(metadata, CHUNK_VIDEO, g_bytes_new(NULL, 0));
    }
    self->scan->has_media_tags = true;
    return true;
}
