/// A recording's spectra before and after, and its meters, in bounded memory however long it is.
#ifndef TACET_FILE_SPECTROGRAM_H
#define TACET_FILE_SPECTROGRAM_H

#include "cleaner.h"
#include "periodogram.h"

enum { SPECTROGRAM_ROWS = 256, SPECTROGRAM_MAX_COLUMNS = 1600 };
enum { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT };

/// Sums over the spectra of one stretch of time. A row's height is the square root of its
/// frequency.
typedef struct {
    float power[SIDE_COUNT][SPECTROGRAM_ROWS]; ///< A full-scale sine gives 1.
    float snr_db;
    float connections;
    float music;
    unsigned spectra;
} Column;

typedef struct {
    int rate_hz;
    unsigned channels;
    Column* columns;
    size_t column_count;
    uint64_t column_frames; ///< Doubles whenever the columns run out.
    uint64_t frames;
    Periodogram sides[SIDE_COUNT];
} Spectrogram;

Spectrogram* spectrogram_new(const AudioFormat* format);
void spectrogram_add(Spectrogram* self, const Block* block);

/// NULL is allowed.
void spectrogram_free(Spectrogram* self);

#endif
