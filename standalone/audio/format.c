#include "format.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char* extension;
    int container;
} containers[] = {
    {"wav", SF_FORMAT_WAV},   {"bwf", SF_FORMAT_WAV},   {"rf64", SF_FORMAT_RF64},
    {"flac", SF_FORMAT_FLAC}, {"aiff", SF_FORMAT_AIFF}, {"aif", SF_FORMAT_AIFF},
    {"aifc", SF_FORMAT_AIFF}, {"ogg", SF_FORMAT_OGG},   {"oga", SF_FORMAT_OGG},
    {"opus", SF_FORMAT_OGG},  {"mp3", SF_FORMAT_MPEG},  {"caf", SF_FORMAT_CAF},
    {"w64", SF_FORMAT_W64},   {"au", SF_FORMAT_AU},
};

int audio_container_of_name(const char* name) {
    const char* dot = strrchr(name, '.');
    for (size_t i = 0; dot != NULL && i < G_N_ELEMENTS(containers); i++) {
        if (g_ascii_strcasecmp(dot + 1, containers[i].extension) == 0) {
            return containers[i].container;
        }
    }
    return 0;
}

unsigned audio_integer_bits(int type) {
    switch (type & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
        return 8;
    case SF_FORMAT_PCM_24:
        return 24;
    case SF_FORMAT_PCM_32:
        return 32;
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE:
    case SF_FORMAT_VORBIS:
    case SF_FORMAT_OPUS:
    case SF_FORMAT_MPEG_LAYER_III:
        return 0;
    default:
        return 16;
    }
}
