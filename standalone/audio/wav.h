/// WAV, RF64 and W64 headers. libsndfile can neither write one to a pipe, nor keep its chunks as
/// they are, nor turn it into RF64 late; so it converts the samples, and this frames them.
#ifndef TACET_AUDIO_WAV_H
#define TACET_AUDIO_WAV_H

#include "format.h"
#include "metadata/metadata.h"

/// What a format chunk says.
typedef struct {
    int encoding; ///< libsndfile's, or 0 if the samples are not a plain array.
    uint32_t rate_hz;
    unsigned channels;
    unsigned valid_bits;
    uint32_t channel_mask;
    bool is_extensible;
    bool is_ambisonic;
    bool is_mpeg;
    const char* flaw; ///< Why the samples cannot be read, or NULL.
} WavFormat;

/// Reads the format chunk among a WAV's or W64's chunks. The result is all zeros without one.
WavFormat wav_format(const Metadata* metadata);

/// All of a WAV file but its samples.
typedef struct {
    Metadata* metadata; ///< With the format chunk.
    size_t frame_bytes;
    bool is_rf64;
    bool may_grow; ///< The header has room to become RF64.
} WavLayout;

/// Lays out a file with these chunks. A pipe gets them all before its samples.
WavLayout wav_layout(const AudioFormat* format, const Metadata* metadata, bool is_pipe);

/// Returns what precedes this many frames, or NULL if the file cannot hold so many. Its size does
/// not depend on `frames`, which may be AUDIO_UNKNOWN_LENGTH.
GBytes* wav_header(const WavLayout* self, int64_t frames);

/// Returns what follows this many frames.
GBytes* wav_trailer(const WavLayout* self, int64_t frames);

#endif
