/// The shape of a sound file, and what its name says about it.
#ifndef TACET_AUDIO_FORMAT_H
#define TACET_AUDIO_FORMAT_H

#include <sndfile.h>

#include <stdbool.h>
#include <stdint.h>

#define AUDIO_UNKNOWN_LENGTH (-1)

/// Containers and encodings that only FFmpeg has, numbered to fit among libsndfile's.
enum {
    AUDIO_M4A = 0x1000000,
    AUDIO_MP4 = 0x1010000,
    AUDIO_MOV = 0x1020000,
    AUDIO_MKA = 0x1030000,
    AUDIO_MKV = 0x1040000,
    AUDIO_WEBM = 0x1050000,
    AUDIO_ADTS = 0x1060000,
    AUDIO_READ_ONLY = 0x1070000,
    AUDIO_AAC = 0x1000,
    AUDIO_AC3,
    AUDIO_EAC3,
    AUDIO_OTHER_LOSSY,
};

typedef struct {
    int rate_hz;
    unsigned channels;
    int type;            ///< libsndfile's container and encoding: SF_FORMAT_WAV | SF_FORMAT_PCM_16.
    int64_t frames;      ///< Or AUDIO_UNKNOWN_LENGTH. A file that is written may turn out shorter.
    unsigned valid_bits; ///< 0 unless a header says that samples use only their top bits.
    bool
        has_no_speakers; ///< It says that its channels, over two, are not for a layout of speakers.
    bool may_be_longer;  ///< `frames` is no promise.
    int recorded_rate_hz; ///< Before an encoder raised the rate, or 0.
    const char* codec;    ///< FFmpeg's name, or NULL if the encoding says it all.
} AudioFormat;

/// Returns what follows the last dot of a path's last part, or "".
const char* audio_extension(const char* path);

/// Returns the container that an extension stands for, in any letter case, or 0. A lossy one comes
/// with its encoding.
int audio_container_of_extension(const char* extension);

/// The same, for the extension of a path.
int audio_container_of_name(const char* name);

/// Returns a container's usual extension.
const char* audio_container_name(int type);

/// Returns a word for an encoding, such as "pcm16".
const char* audio_encoding_name(int type);

/// Returns the encoding that audio_encoding_name calls by this word, or 0.
int audio_encoding_of_name(const char* name);

/// Returns the narrowest integer encoding with so many bits, or float for 0.
int audio_encoding_of_bits(unsigned bits);

/// Tells whether a container can hold video and several tracks.
bool audio_is_movie(int type);

/// Tells whether a container is written by FFmpeg, if at all.
bool audio_needs_media(int type);

/// Returns the bits of an integer sample, or 0 where the codec works in floating point.
unsigned audio_integer_bits(int type);

/// Returns the bytes that each sample takes, or 0 if samples are compressed.
unsigned audio_sample_bytes(int type);

/// Tells whether encoding the decoded samples again would change them.
bool audio_is_lossy(int type);

#endif
