/// MPEG audio, and the tags at its two ends.
///
/// libsndfile stops at the length that it estimates, which cuts short a file of variable bit rate
/// with no index. So these files go straight to libmpg123, which it would use too.
#ifndef TACET_AUDIO_MPEG_H
#define TACET_AUDIO_MPEG_H

#include "format.h"
#include "survey.h"

/// Tells whether the source starts with something like an MPEG audio frame.
bool mpeg_has_frame(Source* source);

/// Reads the ID3v2 tag at a position, and returns where it ends.
int64_t mpeg_take_id3(Survey* survey, Source* source, int64_t position);

/// Reads the ID3v1 and APE tags at the end.
void mpeg_survey_tail(Survey* survey, Source* source);

typedef struct mpg123_handle_struct MpegDecoder;

/// Fills in `format`, whose length is the one that the file's index promises, if it has an index.
/// Returns NULL if the source has no MPEG audio from `start` on.
MpegDecoder* mpeg_open(const Source* source, int64_t start, AudioFormat* format);

/// Returns fewer frames than asked only at the end, and then sets `*damage` if that came early.
size_t mpeg_read(MpegDecoder* self, double* frames, size_t count, const char** damage);

/// NULL is allowed.
void mpeg_free(MpegDecoder* self);

#endif
