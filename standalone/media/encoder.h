/// Encodes one sound track, from any number of frames at a time.
#ifndef TACET_MEDIA_ENCODER_H
#define TACET_MEDIA_ENCODER_H

#include "libav.h"
#include "media.h"

typedef struct {
    AVCodecContext* codec; ///< Its packets are timed in frames, with the first frame at 0.
    SwrContext* converter;
    AVFrame* frame;
    double* pending;
    size_t pending_frames;
    size_t frame_size;
    int64_t frames_sent;
} Encoder;

/// Returns NULL if FFmpeg has no finished encoder for the codec.
const AVCodec* encoder_find(const char* codec);

/// Close it even if this fails.
bool encoder_open(Encoder* self, const MediaTrack* track, bool has_global_header, GError** error);

/// Takes frames until it has enough to encode, and returns how many it took, or FFmpeg's error.
/// Receive the codec's packets before the next call.
int encoder_take(Encoder* self, const double* frames, size_t count);

/// Encodes the frames that are pending, if any. Returns FFmpeg's result.
int encoder_send(Encoder* self);

void encoder_close(Encoder* self);

#endif
