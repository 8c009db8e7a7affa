/// The shape of a sound file, and what its name says about it.
#ifndef TACET_AUDIO_FORMAT_H
#define TACET_AUDIO_FORMAT_H

#include <sndfile.h>

#include <stdbool.h>
#include <stdint.h>

#define AUDIO_UNKNOWN_LENGTH (-1)

typedef struct {
    int rate_hz;
    unsigned channels;
    int type;            ///< libsndfile's container and encoding: SF_FORMAT_WAV | SF_FORMAT_PCM_16.
    int64_t frames;      ///< Or AUDIO_UNKNOWN_LENGTH. A file that is written may turn out shorter.
    unsigned valid_bits; ///< 0 unless a header says that samples use only their top bits.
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

/// Returns the bits of an integer sample, or 0 where the codec works in floating point.
unsigned audio_integer_bits(int type);

/// Returns the bytes that each sample takes, or 0 if samples are compressed.
unsigned audio_sample_bytes(int type);

/// Tells whether encoding the decoded samples again would change them.
bool audio_is_lossy(int type);

#endif
