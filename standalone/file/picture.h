/// Draws the spectrograms before and after, above the meters for SNR, connections and music.
#ifndef TACET_FILE_PICTURE_H
#define TACET_FILE_PICTURE_H

#include "audio/sink.h"
#include "spectrogram.h"

/// Writes a PNG into the sink, for the caller to commit.
bool picture_draw(Sink* sink, const Spectrogram* spectrogram, const char* name, GError** error);

#endif
