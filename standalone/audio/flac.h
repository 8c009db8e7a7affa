/// FLAC's metadata blocks.
#ifndef TACET_AUDIO_FLAC_H
#define TACET_AUDIO_FLAC_H

#include "scan.h"

/// Where the stream's own description ends and other blocks may start.
#define FLAC_FIRST_BLOCK 42
#define FLAC_MAX_BLOCK_BYTES 0xFFFFFF

/// Adds a block, given with its header, unless it is one that an encoder makes.
void flac_take_block(Metadata* metadata, Cursor block);

/// Takes all the blocks of a file.
void flac_scan(Scan* scan, Source* source);

/// Returns the blocks as they stand in a file, the last one marked as such.
GBytes* flac_blocks(const Metadata* metadata);

#endif
