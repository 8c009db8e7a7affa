/// Stands between libsndfile's encoder and a sink, and adds what the encoder cannot: the metadata
/// as it was given, and the whole header of a WAV.
#ifndef TACET_AUDIO_ENVELOPE_H
#define TACET_AUDIO_ENVELOPE_H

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
} Envelope;

/// Starts a file in `sink`, and returns the encoder to give samples to, or NULL. The sink and the
/// metadata are borrowed. Clear the envelope even if this fails.
SNDFILE* envelope_open(Envelope* self, Sink* sink, const AudioFormat* format,
                       const Metadata* metadata, GError** error);

/// Makes the header tell of the frames so far.
bool envelope_update(Envelope* self, SNDFILE* encoder, int64_t frames, GError** error);

/// Completes a file of so many frames, once the encoder is closed.
bool envelope_seal(Envelope* self, int64_t frames, GError** error);

void envelope_clear(Envelope* self);

#endif
