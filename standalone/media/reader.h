/// What a writer needs to know of the track that it replaces.
#ifndef TACET_MEDIA_READER_H
#define TACET_MEDIA_READER_H

#include "demuxer.h"

const MediaInput* reader_input(const MediaReader* self);

/// Returns the track's index among all the streams of its file.
int reader_stream(const MediaReader* self);

/// Returns when the frame at `position` is played, in frames on the file's own clock.
int64_t reader_time(const MediaReader* self, int64_t position);

#endif
