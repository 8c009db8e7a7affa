/// FLAC's metadata blocks.
#ifndef TACET_AUDIO_FLAC_H
#define TACET_AUDIO_FLAC_H

#include "survey.h"

/// Where the stream's own description ends and other blocks may start.
#define FLAC_FIRST_BLOCK 42
#define FLAC_MAX_BLOCK_BYTES 0xFFFFFF

/// Reads the blocks of a file, but for those that an encoder makes.
void flac_survey(Survey* survey, Source* source);

/// Returns the blocks as they stand in a file, the last one marked as such.
GBytes* flac_blocks(const Metadata* metadata);

#endif
