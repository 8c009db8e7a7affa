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
    int type;       ///< libsndfile's container and encoding: SF_FORMAT_WAV | SF_FORMAT_PCM_16.
    int64_t frames; ///< Or AUDIO_UNKNOWN_LENGTH. To a writer it is only a forecast.
} AudioFormat;

/// Returns the container that a name's extension stands for, in any letter case, or 0.
int audio_container_of_name(const char* name);

/// Returns the bits of an integer sample, or 0 where the encoder takes floating point.
unsigned audio_integer_bits(int type);

#endif
