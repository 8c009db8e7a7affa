#include "format.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char* extension;
    int type;
} containers[] = {
    {"wav", SF_FORMAT_WAV},
    {"wav", SF_FORMAT_WAVEX},
    {"wave", SF_FORMAT_WAV},
    {"bwf", SF_FORMAT_WAV},
    {"amb", SF_FORMAT_WAV},
    {"rf64", SF_FORMAT_RF64},
    {"w64", SF_FORMAT_W64},
    {"flac", SF_FORMAT_FLAC},
    {"aiff", SF_FORMAT_AIFF},
    {"aif", SF_FORMAT_AIFF},
    {"aifc", SF_FORMAT_AIFF},
    {"caf", SF_FORMAT_CAF},
    {"ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
    {"oga", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
    {"opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
    {"mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III},
    {"mp2", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_II},
    {"au", SF_FORMAT_AU},
    {"snd", SF_FORMAT_AU},
    {"sph", SF_FORMAT_NIST},
    {"nist", SF_FORMAT_NIST},
    {"voc", SF_FORMAT_VOC},
    {"paf", SF_FORMAT_PAF},
    {"sf", SF_FORMAT_IRCAM},
    {"ircam", SF_FORMAT_IRCAM},
    {"8svx", SF_FORMAT_SVX},
    {"svx", SF_FORMAT_SVX},
    {"avr", SF_FORMAT_AVR},
    {"pvf", SF_FORMAT_PVF},
    {"m4a", AUDIO_M4A},
    {"m4b", AUDIO_M4A},
    {"mp4", AUDIO_MP4},
    {"m4v", AUDIO_MP4},
    {"mov", AUDIO_MOV},
    {"mka", AUDIO_MKA},
    {"mkv", AUDIO_MKV},
    {"webm", AUDIO_WEBM},
    {"aac", AUDIO_ADTS | AUDIO_AAC},
};

static const char* const read_only[] = {"3ga", "3gp",  "ac3", "amr",  "ape", "avi",  "dff", "dsf",
                                        "dts", "eac3", "flv", "m2ts", "mpc", "mpeg", "mpg", "mts",
                                        "ra",  "shn",  "spx", "tta",  "wma", "wmv",  "wv"};

typedef struct {
    const char* name;
    int encoding;
    uint8_t integer_bits;
    uint8_t sample_bytes;
    bool is_lossy;
} Encoding;

// The last row stands for the telephone codecs and the many kinds of ADPCM.
static const Encoding encodings[] = {
    {"pcm8", SF_FORMAT_PCM_S8, 8, 1, false},
    {"pcm8", SF_FORMAT_PCM_U8, 8, 1, false},
    {"pcm16", SF_FORMAT_PCM_16, 16, 2, false},
    {"pcm24", SF_FORMAT_PCM_24, 24, 3, false},
    {"pcm32", SF_FORMAT_PCM_32, 32, 4, false},
    {"float", SF_FORMAT_FLOAT, 0, 4, false},
    {"double", SF_FORMAT_DOUBLE, 0, 8, false},
    {"ulaw", SF_FORMAT_ULAW, 16, 1, false},
    {"alaw", SF_FORMAT_ALAW, 16, 1, false},
    {"alac16", SF_FORMAT_ALAC_16, 16, 0, false},
    {"alac20", SF_FORMAT_ALAC_20, 20, 0, false},
    {"alac24", SF_FORMAT_ALAC_24, 24, 0, false},
    {"alac32", SF_FORMAT_ALAC_32, 32, 0, false},
    {"dwvw24", SF_FORMAT_DWVW_24, 24, 0, false},
    {"vorbis", SF_FORMAT_VORBIS, 0, 0, true},
    {"opus", SF_FORMAT_OPUS, 0, 0, true},
    {"mp1", SF_FORMAT_MPEG_LAYER_I, 0, 0, true},
    {"mp2", SF_FORMAT_MPEG_LAYER_II, 0, 0, true},
    {"mp3", SF_FORMAT_MPEG_LAYER_III, 0, 0, true},
    {"aac", AUDIO_AAC, 0, 0, true},
    {"ac3", AUDIO_AC3, 0, 0, true},
    {"eac3", AUDIO_EAC3, 0, 0, true},
    {"lossy", AUDIO_OTHER_LOSSY, 0, 0, true},
    {"compressed", 0, 16, 0, true},
};

const char* audio_extension(const char* path) {
    const char* dot = strrchr(path, '.');
    return dot != NULL && strchr(dot, '/') == NULL ? dot + 1 : "";
}

int audio_container_of_extension(const char* extension) {
    for (size_t i = 0; i < G_N_ELEMENTS(containers); i++) {
        if (g_ascii_strcasecmp(extension, containers[i].extension) == 0) {
            return containers[i].type;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(read_only); i++) {
        if (g_ascii_strcasecmp(extension, read_only[i]) == 0) {
            return AUDIO_READ_ONLY;
        }
    }
    return 0;
}

int audio_container_of_name(const char* name) {
    return audio_container_of_extension(audio_extension(name));
}

const char* audio_container_name(int type) {
    for (size_t i = 0; i < G_N_ELEMENTS(containers); i++) {
        if ((containers[i].type & SF_FORMAT_TYPEMASK) == (type & SF_FORMAT_TYPEMASK)) {
            return containers[i].extension;
        }
    }
    SF_FORMAT_INFO info = {.format = type & SF_FORMAT_TYPEMASK, .name = "other"};
    sf_command(NULL, SFC_GET_FORMAT_INFO, &info, sizeof info);
    return info.name != NULL ? info.name : "other";
}

static const Encoding* encoding_of(int type) {
    const Encoding* row = encodings;
    while (row->encoding != 0 && row->encoding != (type & SF_FORMAT_SUBMASK)) {
        row++;
    }
    return row;
}

const char* audio_encoding_name(int type) {
    return encoding_of(type)->name;
}

int audio_encoding_of_name(const char* name) {
    const Encoding* row = encodings;
    while (row->encoding != 0 && !g_str_equal(row->name, name)) {
        row++;
    }
    return row->encoding;
}

int audio_encoding_of_bits(unsigned bits) {
    static const int by_bytes[] = {SF_FORMAT_FLOAT, SF_FORMAT_PCM_S8, SF_FORMAT_PCM_16,
                                   SF_FORMAT_PCM_24, SF_FORMAT_PCM_32};
    return by_bytes[MIN((bits + 7) / 8, 4)];
}

bool audio_is_movie(int type) {
    return type >= AUDIO_M4A && type < AUDIO_ADTS;
}

bool audio_needs_media(int type) {
    const int container = type & SF_FORMAT_TYPEMASK;
    return container >= AUDIO_M4A || container == SF_FORMAT_OGG || container == SF_FORMAT_MPEG;
}

unsigned audio_integer_bits(int type) {
    return encoding_of(type)->integer_bits;
}

unsigned audio_sample_bytes(int type) {
    return encoding_of(type)->sample_bytes;
}

bool audio_is_lossy(int type) {
    return encoding_of(type)->is_lossy;
}
