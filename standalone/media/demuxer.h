/// Takes a file apart into packets. Several may read one input, each at its own place.
#ifndef TACET_MEDIA_DEMUXER_H
#define TACET_MEDIA_DEMUXER_H

#include "libav.h"
#include "media.h"

typedef struct {
    MediaInput input;
    int64_t position;
    AVIOContext* io;
    AVFormatContext* format;
    AVPacket* packet;
    bool met_damage; ///< For the caller to clear.
} Demuxer;

/// Close it even if this fails. It must not move while it is open.
bool demuxer_open(Demuxer* self, const MediaInput* input, GError** error);

/// Tells whether the file is of the kind that FFmpeg's demuxer of this name reads.
bool demuxer_is(const Demuxer* self, const char* name);

/// Skips every stream but one.
void demuxer_select(Demuxer* self, int stream);

/// Puts the next packet of a stream that is not discarded in `packet`. Returns false at the end.
bool demuxer_next(Demuxer* self);

/// Allowed on one that is all zeros.
void demuxer_close(Demuxer* self);

#endif
