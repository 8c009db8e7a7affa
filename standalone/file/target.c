#include "target.h"

#include "audio/error.h"
#include "media/media.h"

enum { FLAC_MAX_CHANNELS = 8 };

static int encoding_of(int type) {
    return type & SF_FORMAT_SUBMASK;
}

static int container_of(int type) {
    return type & SF_FORMAT_TYPEMASK;
}

const char* target_extension(const Request* request, const Task* task) {
    if (request->extension != NULL) {
        return request->extension;
    }
    // A container that can hold plain samples stays, since no other holds all of its chunks.
    const int named = audio_container_of_name(task->input);
    const int source = task->source.type;
    if (audio_is_movie(named) && audio_is_movie(source)) {
        return NULL;
    }
    const bool is_compressed = audio_is_lossy(source) || audio_needs_media(source);
    if (is_compressed && (audio_needs_media(named) || named == 0)) {
        // FLAC can say that channels are not speakers, but players do not heed it.
        const bool fits_flac = !task->source.has_no_speakers &&
                               task->source.channels <= FLAC_MAX_CHANNELS &&
                               !target_is_coarser(&task->source, SF_FORMAT_PCM_24);
        return fits_flac ? "flac" : "wav";
    }
    return audio_needs_media(named) ? "wav" : NULL;
}

/// Returns a container with its byte order, or a lossy one with its encoding, or 0.
static int choose_container(const Request* request, const Task* task, int source,
                            const char* path) {
    const int as_source = source & ~SF_FORMAT_SUBMASK;
    if (request->extension != NULL) {
        const int asked = audio_container_of_extension(request->extension);
        return asked == container_of(source) ? as_source : asked;
    }
    const char* extension = audio_extension(path);
    int named = audio_container_of_extension(extension);
    if (named == 0 && !g_str_equal(path, "-") && !audio_is_lossy(source) &&
        !audio_needs_media(source) &&
        g_ascii_strcasecmp(extension, audio_extension(task->input)) == 0) {
        return as_source;
    }
    named = *extension == '\0' ? SF_FORMAT_WAV : named;
    if (encoding_of(named) == SF_FORMAT_VORBIS && encoding_of(source) == SF_FORMAT_OPUS) {
        return SF_FORMAT_OGG | SF_FORMAT_OPUS;
    }
    const bool is_wav_to_wav = named == SF_FORMAT_WAV && (container_of(source) == SF_FORMAT_WAVEX ||
                                                          container_of(source) == SF_FORMAT_RF64);
    return is_wav_to_wav || named == container_of(source) ? as_source : named;
}

static bool can_write(const AudioFormat* source, int type) {
    const SF_INFO info = {
        .samplerate = source->rate_hz,
        .channels = (int)source->channels,
        .format = container_of(type) == SF_FORMAT_WAVEX ? SF_FORMAT_WAV | encoding_of(type) : type};
    return sf_format_check(&info);
}

/// Returns a type for the encoding, whichever of signed and unsigned bytes the container has, or 0.
static int with_encoding(const AudioFormat* source, int container, int encoding) {
    if (can_write(source, container | encoding)) {
        return container | encoding;
    }
    const int twin = SF_FORMAT_PCM_S8 + SF_FORMAT_PCM_U8 - encoding;
    return audio_integer_bits(encoding) == 8 && can_write(source, container | twin)
               ? container | twin
               : 0;
}

/// Returns the bits that an encoding tells apart. Lossy codecs have no more use than for 24.
static unsigned precision(int type) {
    const unsigned bits = audio_integer_bits(type);
    if (bits > 0) {
        return bits;
    }
    return audio_is_lossy(type) ? 24 : 8 * audio_sample_bytes(type);
}

static int nearest_type(const AudioFormat* source, int container) {
    static const int integers[] = {SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32};
    int type = audio_is_lossy(source->type)
                   ? 0
                   : with_encoding(source, container, encoding_of(source->type));
    if (type != 0) {
        return type;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++) {
        const bool is_enough = type != 0 && precision(type) >= precision(source->type);
        if (!is_enough && can_write(source, container | integers[i])) {
            type = container | integers[i];
        }
    }
    return type;
}

/// Returns FFmpeg's name for plain samples, or NULL.
static const char* pcm_codec(int encoding) {
    switch (encoding) {
    case SF_FORMAT_PCM_16:
        return "pcm_s16le";
    case SF_FORMAT_PCM_24:
        return "pcm_s24le";
    case SF_FORMAT_PCM_32:
        return "pcm_s32le";
    default:
        return encoding == SF_FORMAT_FLOAT ? "pcm_f32le" : NULL;
    }
}

/// A track keeps its codec if it can. Otherwise it gets the container's usual one.
static int movie_type(const Request* request, const AudioFormat* source, int container,
                      const char** codec) {
    const char* name = audio_container_name(container);
    if (request->encoding != 0) {
        *codec = pcm_codec(request->encoding);
        return *codec != NULL && media_can_encode(name, *codec) ? container | request->encoding : 0;
    }
    // Sound alone, put in an MP4, is expected to play on any phone.
    *codec = audio_is_movie(source->type) || container >= AUDIO_MKA ? source->codec : NULL;
    if (*codec != NULL && media_can_encode(name, *codec)) {
        return container | encoding_of(source->type);
    }
    if (container == AUDIO_MKV || container == AUDIO_MKA) {
        *codec = "flac";
        return container | (precision(source->type) <= 16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24);
    }
    const int free_codec = source->rate_hz == 48000 ? SF_FORMAT_OPUS : SF_FORMAT_VORBIS;
    const int type = container | (container == AUDIO_WEBM ? free_codec : AUDIO_AAC);
    *codec = audio_encoding_name(type);
    return type;
}

bool target_format(const Request* request, Task* task, Product product, const AudioFormat* source,
                   AudioFormat* target) {
    const char* path = task->paths[product];
    const int container = choose_container(request, task, source->type, path);
    if (container == 0 || container == AUDIO_READ_ONLY) {
        return audio_fail(&task->error, path,
                          "cannot write .%s files; end the name in .wav or .flac, or give --format",
                          audio_extension(path));
    }
    *target = *source;
    target->codec = NULL;
    if (audio_is_movie(container)) {
        target->type = movie_type(request, source, container, &target->codec);
    } else if (encoding_of(container) != 0) {
        target->type = request->encoding == 0 ? container : 0;
    } else {
        target->type = request->encoding != 0 ? with_encoding(source, container, request->encoding)
                                              : nearest_type(source, container);
    }
    return target->type != 0 ||
           audio_fail(&task->error, path, "%s cannot hold %u-channel %s",
                      audio_container_name(container), source->channels,
                      request->encoding != 0 ? audio_encoding_name(request->encoding) : "audio");
}

bool target_is_coarser(const AudioFormat* source, int type) {
    const unsigned needed = source->valid_bits > 0 ? source->valid_bits : precision(source->type);
    return !audio_is_lossy(type) && precision(type) < needed;
}
