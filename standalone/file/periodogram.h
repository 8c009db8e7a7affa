/// The power spectrum of the latest stretch of a recording, with its channels averaged.
#ifndef TACET_FILE_PERIODOGRAM_H
#define TACET_FILE_PERIODOGRAM_H

#include <fftw3.h>
#include <stddef.h>

typedef struct {
    size_t size;
    unsigned channels;
    size_t next; ///< In `history`, which is a ring.
    float* history;
    float* window;
    float* samples;
    fftwf_complex* bins;
    fftwf_plan plan;
} Periodogram;

/// Makes one whose size is the power of two nearest to `frames`.
Periodogram periodogram_make(double frames, unsigned channels);

void periodogram_clear(Periodogram* self);
void periodogram_add(Periodogram* self, const double* frames, size_t count);

/// Returns the power in bins 0 to `size` / 2, until the next call. A full-scale sine gives 1.
const float* periodogram_measure(Periodogram* self);

#endif
