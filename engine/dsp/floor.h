/// Tracks the noise floor of each band, and the loudness of the whole. Both forget everything older
/// than 1.3 s, and neither knows an absolute level.
#ifndef TACET_DSP_FLOOR_H
#define TACET_DSP_FLOOR_H

#include "dsp/bands.h"

enum { TACET_FLOOR_SPANS = 7, TACET_SPAN_HOPS = 32 };

/// Keeps divisions and logarithms finite; far below any sound that is not taken for silence.
#define TACET_TINY 1e-36F

/// Zeroed, it has heard nothing.
typedef struct {
    TacetBands smooth; ///< Power over the last 30 ms.
    TacetBands noise;
    TacetBands least_now;    ///< The minimum of `smooth` in this span,
    TacetBands least_before; ///< and in those before it.
    TacetBands least_of_span[TACET_FLOOR_SPANS];
    float total;    ///< `smooth`, over all bins.
    float loudness; ///< The recent peak of the power in all bins.
    float peak_now;
    float peak_before;
    float peak_of_span[TACET_FLOOR_SPANS];
    unsigned age; ///< Hops heard, up to the end of the warm-up.
    unsigned clock;
} TacetFloor;

#endif
