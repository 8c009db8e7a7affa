/// Ogg Vorbis and Opus: their comments, whether they are whole, and their order of channels.
#ifndef TACET_AUDIO_OGG_H
#define TACET_AUDIO_OGG_H

#include "sink.h"
#include "survey.h"

void ogg_survey(Survey* survey, Source* source);

/// Puts interleaved frames from Ogg's order of speakers into WAV's.
void ogg_to_wav_order(double* frames, size_t count, unsigned channels);

/// Puts interleaved frames from WAV's order of speakers into Ogg's.
void ogg_from_wav_order(double* frames, size_t count, unsigned channels);

/// Passes an encoder's stream on to a sink with other comments in it.
typedef struct OggRetagger OggRetagger;

OggRetagger* ogg_retagger_new(Sink* sink, GBytes* comments);
void ogg_retagger_write(OggRetagger* self, const void* bytes, size_t size);

/// NULL is allowed.
void ogg_retagger_free(OggRetagger* self);

#endif
