/// A pass over a file's structure, for what libsndfile does not tell: all of its metadata, where
/// its samples lie, and whether it is whole.
#ifndef TACET_AUDIO_SURVEY_H
#define TACET_AUDIO_SURVEY_H

#include "metadata/metadata.h"
#include "source.h"

typedef struct {
    Metadata* metadata;
    int64_t start; ///< This and `end` leave out any ID3 tags that were put around the file.
    int64_t end;
    int64_t audio_start; ///< 0 if no chunk of samples was found.
    int64_t audio_bytes; ///< INT64_MAX for a pipe that does not say.
    int64_t stray_bytes; ///< At the end of the file, and no part of any chunk.
    bool is_rf64;
    bool has_tail;      ///< A pipe says that there are chunks after its samples.
    bool is_unfinished; ///< The header's length was wrong, and the file's own was used.
    bool is_truncated;
    bool is_chained;   ///< An Ogg file holds more than one stream.
    bool is_oversized; ///< The metadata passes its limits.
} Survey;

/// Reads a pipe no further than the start of its samples. The caller frees `metadata`.
Survey survey_source(Source* source);

#endif
