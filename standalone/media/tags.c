#include "tags.h"

enum { FFMPEG, VORBIS };

/// Other names differ only in their case.
static const char* const names[][2] = {
    {"album_artist", "ALBUMARTIST"}, {"track", "TRACKNUMBER"}, {"disc", "DISCNUMBER"}};

static const char* translate(const char* key, int to) {
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_ascii_strcasecmp(key, names[i][!to]) == 0) {
            return names[i][to];
        }
    }
    return key;
}

/// Tells whether a key is one of the words of a list, which has a space at each end too.
static bool is_among(const char* key, const char* list) {
    g_autofree char* word = g_strconcat(" ", key, " ", NULL);
    return strcasestr(list, word) != NULL;
}

static bool describes_encoding(const char* key) {
    return is_among(key, " major_brand minor_version compatible_brands encoder duration bps "
                         "number_of_frames number_of_bytes ") ||
           g_str_has_prefix(key, "_STATISTICS_");
}

static const AVDictionaryEntry* next(const AVDictionary* tags, const AVDictionaryEntry* previous) {
    return av.av_dict_get(tags, "", previous, AV_DICT_IGNORE_SUFFIX);
}

void tags_describe(MediaInfo* info, const AVFormatContext* format) {
    for (const AVDictionaryEntry* tag = NULL; (tag = next(format->metadata, tag)) != NULL;) {
        g_autofree char* key = g_ascii_strup(translate(tag->key, VORBIS), -1);
        if (!describes_encoding(tag->key)) {
            g_ptr_array_add(info->tags, g_strconcat(key, "=", tag->value, NULL));
        }
    }
    bool has_video = false;
    bool has_subtitles = false;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVStream* stream = format->streams[i];
        if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) {
            g_ptr_array_add(info->covers, g_bytes_new(stream->attached_pic.data,
                                                      (size_t)stream->attached_pic.size));
        } else {
            has_video = has_video || stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
            has_subtitles = has_subtitles || stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
        }
    }
    const char* const extras[] = {has_video ? "video" : NULL, has_subtitles ? "subtitles" : NULL,
                                  format->nb_chapters > 0 ? "chapters" : NULL};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(extras); i++) {
        info->extras[count] = extras[i];
        count += extras[i] != NULL;
    }
}

void tags_remove_stale(AVDictionary** tags, const MediaPlan* plan) {
    AVDictionary* kept = NULL;
    for (const AVDictionaryEntry* tag = NULL; (tag = next(*tags, tag)) != NULL;) {
        if (!describes_encoding(tag->key) && !plan->is_stale(tag->key)) {
            av.av_dict_set(&kept, tag->key, tag->value, 0);
        }
    }
    av.av_dict_free(tags);
    *tags = kept;
}

void tags_add_planned(AVDictionary** tags, const MediaPlan* plan) {
    for (size_t i = 0; i < plan->tags->len; i++) {
        g_auto(GStrv) parts = g_strsplit(plan->tags->pdata[i], "=", 2);
        const char* key = translate(parts[0], FFMPEG);
        if (av.av_dict_get(*tags, key, NULL, 0) != NULL) {
            av.av_dict_set(tags, key, "; ", AV_DICT_APPEND);
        }
        av.av_dict_set(tags, key, parts[1], AV_DICT_APPEND);
    }
}

bool tags_need_free_keys(const AVFormatContext* mp4, const MediaPlan* plan) {
    static const char itunes[] =
        " title artist album_artist composer album date comment genre copyright grouping lyrics "
        "description synopsis show episode_id network keywords episode_sort season_number "
        "media_type hd_video gapless_playback compilation track disc tmpo creation_time location "
        "location-eng timecode ";
    static const char quicktime[] =
        " title artist album date comment description genre make model location location-eng "
        "keywords copyright creation_time timecode ";
    bool has_video = false;
    bool has_cover = false;
    for (unsigned i = 0; i < mp4->nb_streams; i++) {
        has_video = has_video || mp4->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
        has_cover = has_cover || (mp4->streams[i]->disposition & AV_DISPOSITION_ATTACHED_PIC);
    }
    const bool is_mov = g_str_equal(plan->container, "mov");
    // Music players read only the keys of iTunes, and only those can hold a cover.
    const bool may_be_free = is_mov || (has_video && !has_cover);
    for (const AVDictionaryEntry* tag = NULL; (tag = next(mp4->metadata, tag)) != NULL;) {
        if (is_among(tag->key, is_mov ? quicktime : itunes)) {
            continue;
        }
        if (may_be_free) {
            return true;
        }
        g_ptr_array_add(plan->lost, g_strdup_printf("the %s tag", tag->key));
    }
    return false;
}
