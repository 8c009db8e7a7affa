/// The tags at the two ends of an MP3, which taggers put around other files too.
#ifndef TACET_AUDIO_MPEG_H
#define TACET_AUDIO_MPEG_H

#include "scan.h"

/// Reads the ID3v2 tag at a position, and returns where it ends.
int64_t mpeg_take_id3(Scan* scan, Source* source, int64_t position);

/// Reads the ID3v1 and APE tags at the end.
void mpeg_scan_tail(Scan* scan, Source* source);

#endif
