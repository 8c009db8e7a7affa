#include "spectrogram.h"

#include <string.h>

#define WINDOW_SECONDS 0.025

enum { COLUMNS_PER_SECOND = 400 };

Spectrogram* spectrogram_new(const AudioFormat* format) {
    Spectrogram* self = g_new(Spectrogram, 1);
    *self = (Spectrogram){.rate_hz = format->rate_hz,
                          .channels = format->channels,
                          .columns = g_new0(Column, SPECTROGRAM_MAX_COLUMNS),
                          .column_frames = (uint64_t)format->rate_hz / COLUMNS_PER_SECOND};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        self->sides[side] = periodogram_make(WINDOW_SECONDS * format->rate_hz, format->channels);
    }
    return self;
}

static void add_column(Column* sum, const Column* more) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t row = 0; row < SPECTROGRAM_ROWS; row++) {
            sum->power[side][row] += more->power[side][row];
        }
    }
    sum->snr_db += more->snr_db;
    sum->connections += more->connections;
    sum->music += more->music;
    sum->spectra += more->spectra;
}

static void halve_columns(Spectrogram* self) {
    enum { HALF = SPECTROGRAM_MAX_COLUMNS / 2 };
    for (size_t i = 0; i < HALF; i++) {
        add_column(&self->columns[2 * i], &self->columns[2 * i + 1]);
        memmove(&self->columns[i], &self->columns[2 * i], sizeof(Column));
    }
    memset(self->columns + HALF, 0, HALF * sizeof(Column));
    self->column_frames *= 2;
}

static size_t first_bin(const Periodogram* periodogram, size_t row) {
    return periodogram->size / 2 * row * row / SPECTROGRAM_ROWS / SPECTROGRAM_ROWS;
}

static void measure_rows(Periodogram* periodogram, float* rows) {
    const float* power = periodogram_measure(periodogram);
    for (size_t row = 0; row < SPECTROGRAM_ROWS; row++) {
        const size_t first = first_bin(periodogram, row);
        const size_t count = MAX(first_bin(periodogram, row + 1) - first, 1);
        for (size_t bin = first; bin < first + count; bin++) {
            rows[row] += power[bin] / (float)count;
        }
    }
}

static void add_spectra(Spectrogram* self, const Meters* meters) {
    Column column = {.snr_db = meters->values[TACET_METER_SNR],
                     .connections = meters->values[TACET_METER_CONNECTIONS],
                     .music = meters->values[TACET_METER_MUSIC],
                     .spectra = 1};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        measure_rows(&self->sides[side], column.power[side]);
    }
    const uint64_t centre = self->frames - self->sides->size / 2;
    if (centre / self->column_frames >= SPECTROGRAM_MAX_COLUMNS) {
        halve_columns(self);
    }
    self->column_count = (size_t)(centre / self->column_frames) + 1;
    add_column(&self->columns[self->column_count - 1], &column);
}

void spectrogram_add(Spectrogram* self, const Block* block) {
    const size_t half = self->sides->size / 2;
    for (size_t frame = 0; frame < block->frames; frame++) {
        periodogram_add(&self->sides[SIDE_BEFORE], block->original + frame * self->channels, 1);
        periodogram_add(&self->sides[SIDE_AFTER], block->cleaned + frame * self->channels, 1);
        self->frames++;
        if (self->frames >= half && (self->frames - half) % MIN(self->column_frames, half) == 0) {
            add_spectra(self, &block->meters);
        }
    }
}

void spectrogram_free(Spectrogram* self) {
    if (self != NULL) {
        periodogram_clear(&self->sides[SIDE_BEFORE]);
        periodogram_clear(&self->sides[SIDE_AFTER]);
        g_free(self->columns);
        g_free(self);
    }
}
