/// A pass over a file's structure, for what libsndfile does not tell: all of its metadata, where
/// its samples lie, and whether it is whole.
#ifndef TACET_AUDIO_SCAN_H
#define TACET_AUDIO_SCAN_H

#include "metadata/metadata.h"
#include "source.h"

typedef struct {
    Metadata* metadata;
    int64_t start; ///< This and `end` leave out any ID3 tags that were put around the file.
    int64_t end;
    int64_t audio_start;    ///< 0 if no chunk of samples was found.
    int64_t audio_bytes;    ///< INT64_MAX for a pipe that does not say.
    int64_t stray_bytes;    ///< At the end of the file, and no part of any chunk.
    int64_t doubtful_bytes; ///< The last of `audio_bytes`, past the length that the header gives.
    struct {
        int64_t position;
        unsigned width;  ///< 0 if libsndfile needs no help.
        unsigned excess; ///< What it counts beside `audio_bytes`.
    } size_field;
    bool has_media_tags; ///< Those that FFmpeg finds have been added to the metadata.
    bool is_rf64;
    bool has_tail;      ///< A pipe says that there are chunks after its samples.
    bool is_unfinished; ///< The header's length was wrong, and the file's own was used.
    bool is_truncated;
    bool is_joined;    ///< Another file follows the first.
    bool is_oversized; ///< The metadata passes its limits.
} Scan;

/// Reads a pipe no further than the start of its samples. The name's extension counts only if the
/// content has no signature. The caller frees `metadata`.
Scan scan_source(Source* source, const char* name);

/// Accounts for the bytes from `position` on, which are no part of any chunk.
void scan_remainder(Scan* self, Source* source, int64_t position, bool follows_audio);

/// Tells whether a sound file starts at this position.
bool scan_has_file(Source* source, int64_t position);

/// Tells whether an ID3, APE or Lyrics3 tag starts at this position.
bool scan_has_tag(Source* source, int64_t position);

/// Tells whether the samples are a plain array in a WAV or W64.
bool scan_is_plain_wav(const Scan* self);

/// Puts the true size of the samples into bytes that were read at `position`, if they hold it.
void scan_mend_header(const Scan* self, int64_t position, uint8_t* bytes, int64_t size);

#endif
