/// Copies all of a file but the tracks being replaced: its streams, chapters and tags.
#ifndef TACET_MEDIA_REMUX_H
#define TACET_MEDIA_REMUX_H

#include "demuxer.h"

typedef struct {
    Demuxer demuxer;
    AVFormatContext* target;
    AVStream** copies;   ///< For each of the source's streams, the one that it goes to, or NULL.
    int64_t* last_times; ///< The latest decoding time in each copy.
    unsigned count;
    bool has_ended;
    double seconds; ///< How far the copying has come.
} Remux;

/// Makes the target's streams in the source's order, and gives in `streams` those of the plan's
/// tracks, which have their tags and no codec yet. Close it even if this fails.
bool remux_open(Remux* self, AVFormatContext* target, const MediaPlan* plan, AVStream** streams,
                GError** error);

/// Copies packets up to a time on the source's clock. Returns FFmpeg's result.
int remux_until(Remux* self, double seconds);

/// Allowed on one that is all zeros.
void remux_close(Remux* self);

/// Tells whether a container takes a codec.
bool container_takes(const AVOutputFormat* container, enum AVCodecID codec);

/// Writes a packet whose times are in `base`, after one whose decoding time was `*last_time`.
int write_packet(AVFormatContext* target, const AVStream* stream, AVPacket* packet, AVRational base,
                 int64_t* last_time);

#endif
