#include "target.h"

#include "audio/codec.h"
#include "audio/error.h"
#include "audio/metadata/metadata.h"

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
    const bool is_named_lossy = encoding_of(named) != 0;
    if (audio_is_lossy(task->source.type) && (is_named_lossy || named == 0)) {
        return task->source.channels <= FLAC_MAX_CHANNELS ? "flac" : "wav";
    }
    return is_named_lossy ? "wav" : NULL;
}

/// Returns a container with its byte order, or a lossy one with its encoding, or 0.
static int choose_container(const Request* request, const Task* task, const char* path) {
    const int source = task->source.type;
    const int as_source = source & ~SF_FORMAT_SUBMASK;
    if (request->extension != NULL) {
        const int asked = audio_container_of_extension(request->extension);
        return asked == container_of(source) ? as_source : asked;
    }
    const char* extension = audio_extension(path);
    int named = audio_container_of_extension(extension);
    if (named == 0 && !g_str_equal(path, "-") && !audio_is_lossy(source) &&
        g_ascii_strcasecmp(extension, audio_extension(task->input)) == 0) {
        return as_source;
    }
    named = *extension == '\0' ? SF_FORMAT_WAV : named;
    if (encoding_of(named) == SF_FORMAT_VORBIS && encoding_of(source) == SF_FORMAT_OPUS) {
        return source;
    }
    const bool is_wav_to_wav = named == SF_FORMAT_WAV && (container_of(source) == SF_FORMAT_WAVEX ||
                                                          container_of(source) == SF_FORMAT_RF64);
    return is_wav_to_wav || named == container_of(source) ? as_source : named;
}

static SF_INFO info_for(const AudioFormat* source, int type) {
    return (SF_INFO){
        .samplerate = source->rate_hz, .channels = (int)source->channels, .format = type};
}

static bool can_write(const AudioFormat* source, int type) {
    const SF_INFO info = info_for(
        source, container_of(type) == SF_FORMAT_WAVEX ? SF_FORMAT_WAV | encoding_of(type) : type);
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

int target_type(const Request* request, Task* task, Product product) {
    const char* path = task->paths[product];
    const AudioFormat* source = &task->source;
    const int container = choose_container(request, task, path);
    if (container == 0) {
        audio_fail(&task->error, path,
                   "cannot write .%s files; end the name in .wav, .flac, .aiff, .ogg or .mp3, or "
                   "give --format",
                   audio_extension(path));
        return 0;
    }
    int type = 0;
    if (encoding_of(container) != 0) {
        type = request->encoding == 0 && can_write(source, container) ? container : 0;
    } else {
        type = request->encoding != 0 ? with_encoding(source, container, request->encoding)
                                      : nearest_type(source, container);
    }
    if (type == 0) {
        audio_fail(&task->error, path, "%s cannot hold %u-channel %s",
                   audio_container_name(container), source->channels,
                   request->encoding != 0 ? audio_encoding_name(request->encoding) : "audio");
        return 0;
    }
    const bool is_refused =
        audio_is_lossy(type) && !codec_try_encoder(info_for(source, type), path, &task->error);
    return is_refused ? 0 : type;
}

bool target_is_coarser(const AudioFormat* source, int type) {
    const unsigned needed = source->valid_bits > 0 ? source->valid_bits : precision(source->type);
    return !audio_is_lossy(type) && precision(type) < needed;
}
