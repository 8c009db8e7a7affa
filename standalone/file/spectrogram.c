#include "spectrogram.h"

#include <math.h>
#include <string.h>

enum { WINDOWS_PER_SECOND = 50, COLUMNS_PER_SECOND = 400 };

Spectrogram* spectrogram_new(const AudioFormat* format) {
    const size_t size = (size_t)1 << g_bit_storage((gulong)format->rate_hz / WINDOWS_PER_SECOND);
    Spectrogram* self = g_new(Spectrogram, 1);
    *self = (Spectrogram){.rate_hz = format->rate_hz,
                          .channels = format->channels,
                          .columns = g_new0(Column, SPECTROGRAM_MAX_COLUMNS),
                          .column_frames = (uint64_t)format->rate_hz / COLUMNS_PER_SECOND,
                          .size = size,
                          .history = {g_new0(float, size), g_new0(float, size)},
                          .window = g_new(float, size),
                          .windowed = g_new(float, size),
                          .bins = g_new(fftwf_complex, size / 2 + 1)};
    for (size_t i = 0; i < size; i++) {
        const double hann = 1.0 - cos(2.0 * G_PI * (double)i / (double)size);
        self->window[i] = (float)(2.0 * hann / (double)size);
    }
    fftwf_make_planner_thread_safe();
    self->plan = fftwf_plan_dft_r2c_1d((int)size, self->windowed, self->bins, FFTW_ESTIMATE);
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

static size_t first_bin(const Spectrogram* self, size_t row) {
    return self->size / 2 * row * row / SPECTROGRAM_ROWS / SPECTROGRAM_ROWS;
}

static void transform(Spectrogram* self, const float* history, float* power) {
    for (size_t i = 0; i < self->size; i++) {
        self->windowed[i] = self->window[i] * history[(self->frames + i) & (self->size - 1)];
    }
    fftwf_execute(self->plan);
    for (size_t row = 0; row < SPECTROGRAM_ROWS; row++) {
        const size_t first = first_bin(self, row);
        const size_t count = MAX(first_bin(self, row + 1) - first, 1);
        for (size_t bin = first; bin < first + count; bin++) {
            const float* parts = self->bins[bin];
            power[row] += (parts[0] * parts[0] + parts[1] * parts[1]) / (float)count;
        }
    }
}

static void add_spectra(Spectrogram* self, const Meters* meters) {
    Column column = {.snr_db = meters->values[TACET_METER_SNR],
                     .connections = meters->values[TACET_METER_CONNECTIONS],
                     .spectra = 1};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        transform(self, self->history[side], column.power[side]);
    }
    const uint64_t centre = self->frames - self->size / 2;
    if (centre / self->column_frames >= SPECTROGRAM_MAX_COLUMNS) {
        halve_columns(self);
    }
    self->column_count = (size_t)(centre / self->column_frames) + 1;
    add_column(&self->columns[self->column_count - 1], &column);
}

void spectrogram_add(Spectrogram* self, const Block* block) {
    const double* sides[SIDE_COUNT] = {block->original, block->cleaned};
    for (size_t frame = 0; frame < block->frames; frame++) {
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            double sum = 0.0;
            for (size_t channel = 0; channel < self->channels; channel++) {
                sum += sides[side][frame * self->channels + channel];
            }
            self->history[side][self->frames & (self->size - 1)] = (float)(sum / self->channels);
        }
        self->frames++;
        const uint64_t hop = MIN(self->column_frames, self->size / 2);
        if (self->frames >= self->size / 2 && (self->frames - self->size / 2) % hop == 0) {
            add_spectra(self, &block->meters);
        }
    }
}

void spectrogram_free(Spectrogram* self) {
    if (self != NULL) {
        fftwf_destroy_plan(self->plan);
        g_free(self->history[SIDE_BEFORE]);
        g_free(self->history[SIDE_AFTER]);
        g_free(self->window);
        g_free(self->windowed);
        g_free(self->bins);
        g_free(self->columns);
        g_free(self);
    }
}
