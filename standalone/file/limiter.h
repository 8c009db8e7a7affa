/// A look-ahead peak limiter for the few samples that cleaning pushes past full scale.
#ifndef TACET_FILE_LIMITER_H
#define TACET_FILE_LIMITER_H

#include "audio/format.h"

#include <stddef.h>

typedef struct {
    size_t channels;
    size_t delay;   ///< In frames. The gain glides for this long on each side of a peak.
    double ceiling; ///< The highest sample. The lowest is -1.
    double quantum; ///< Limited samples are multiples of this, unless it is 0.
    double* frames; ///< `delay` frames held back, then the new ones.
    double* cuts;   ///< One minus the gain for each of those samples, and `delay` frames more.
    size_t given;   ///< Frames at the start of both that the last call returned.
    size_t pending; ///< Frames at the start of `cuts` that may not be zero.
} Limiter;

/// Takes up to `step` frames at a time, for samples of `bits` bits, or 0 for a lossy encoder.
Limiter limiter_make(const AudioFormat* format, size_t step, unsigned bits);
void limiter_clear(Limiter* self);

/// Returns where to put the next frames.
double* limiter_input(Limiter* self);

/// Takes `count` frames made from `original`, and returns as many, `delay` frames late. A sample
/// may be as far out of range as its original is. A NULL `original` only delays.
const double* limiter_run(Limiter* self, const double* original, size_t count);

#endif
