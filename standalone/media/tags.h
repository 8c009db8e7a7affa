/// Tags, between FFmpeg's names and those of Vorbis comments.
#ifndef TACET_MEDIA_TAGS_H
#define TACET_MEDIA_TAGS_H

#include "libav.h"
#include "media.h"

/// Fills in the tags, covers and extras of a file.
void tags_describe(MediaInfo* info, const AVFormatContext* format);

/// Removes the tags that tell of the old samples or of their encoding.
void tags_remove_stale(AVDictionary** tags, const MediaPlan* plan);

/// Adds the plan's own tags to a file's.
void tags_add_planned(AVDictionary** tags, const MediaPlan* plan);

/// Returns whether an MP4 needs QuickTime's free keys, as a phone's video does for its place and
/// camera. Otherwise it gets those of iTunes, and what they cannot hold is named as lost.
bool tags_need_free_keys(const AVFormatContext* mp4, const MediaPlan* plan);

#endif
