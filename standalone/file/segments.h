/// Cleans a long recording a minute at a time, on any number of threads.
///
/// Each segment has a denoiser of its own, which starts a little early, and fades in over the end
/// of the one before. The cuts depend on the recording alone, and so do the samples.
#ifndef TACET_FILE_SEGMENTS_H
#define TACET_FILE_SEGMENTS_H

#include "cleaner.h"

typedef struct Segments Segments;

/// Tells whether the recording is long, and can be cleaned in parts as the request asks.
bool segments_suit(const Request* request, const AudioReader* reader);

/// Like cleaner_new. Returns NULL on failure.
Segments* segments_new(const Request* request, AudioReader* reader, int output_type,
                       unsigned threads, const char* name, GError** error);

/// Like cleaner_next. It also ends early if a thread has failed.
bool segments_next(Segments* self, Block* block);

/// Tells whether every thread has succeeded so far.
bool segments_check(Segments* self, GError** error);

uint64_t segments_invalid_samples(const Segments* self);

/// Stops the threads. NULL is allowed.
void segments_free(Segments* self);

#endif
