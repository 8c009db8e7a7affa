/// Stands between an encoder and a sink, and adds what the encoder cannot: the metadata
/// as it was given, and the whole header of a WAV.
#ifndef TACET_AUDIO_CONTAINER_H
#define TACET_AUDIO_CONTAINER_H

#include "codec.h"
#include "ogg.h"
#include "wav.h"

typedef struct {
    CodecFile file; ///< As the encoder sees it.
    Sink* sink;
    const Metadata* metadata;
    AudioFormat format;
    int64_t header_bytes; ///< Of the encoder's own header.
    WavLayout wav;
    OggRetagger* retagger;
    GBytes* insert; ///< Bytes still to be put in at `insert_at`.
    int64_t insert_at;
    int64_t shift; ///< How far the insert has moved what follows it.
} ContainerWriter;

/// Starts a file in `sink`. The sink and the metadata are borrowed. Clear it even if this fails.
bool container_open(ContainerWriter* self, Sink* sink, const AudioFormat* format,
                    const Metadata* metadata, GError** error);

/// Returns libsndfile's encoder for the file, or NULL.
SNDFILE* container_open_encoder(ContainerWriter* self, GError** error);

/// Takes bytes from one of FFmpeg's encoders instead.
void container_write(void* container, int64_t position, const void* bytes, size_t size);

/// Makes the header tell of the frames so far.
bool container_update(ContainerWriter* self, SNDFILE* encoder, int64_t frames, GError** error);

/// Completes a file of so many frames, once the encoder is closed.
bool container_finish(ContainerWriter* self, int64_t frames, GError** error);

void container_clear(ContainerWriter* self);

#endif
