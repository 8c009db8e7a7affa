/// Estimates mains hum, as harmonics of one tracked fundamental near 50 or 60 Hz, with no delay.
///
/// A cheap search proposes a fundamental. A tracker follows it on trial, and its estimate is given
/// out only once it has predicted the input better than silence does.
#ifndef TACET_HUM_HUM_H
#define TACET_HUM_HUM_H

#include "hum/tracker.h"

enum {
    TACET_HUM_FRAME_HOPS = 4,
    /// A cycle is a little over four hops.
    TACET_HUM_HISTORY = (4 * TACET_HUM_FRAME_CYCLES + 1) * TACET_HUM_MAX_HOP,
};

/// One channel's state. It holds no pointer into itself, so it may be copied.
typedef struct {
    TacetHumSearch search;
    TacetHumTracker tracker;
    TacetPhasors playing;       ///< What the last hop was made of, if `is_playing`.
    TacetOscillator oscillator; ///< Its fundamental at the start of the next hop.
    bool is_playing;
    float failed_score; ///< The search's score when a trial last ran out of time; fades.
    size_t hop;
    size_t elapsed;       ///< Samples since the first of the tracker's last frame.
    size_t hops_to_onset; ///< Left before the hum that priming found begins.
    size_t filled;
    float history[TACET_HUM_HISTORY + TACET_HUM_MAX_HOP]; ///< The tracker's next frame, so far.
} TacetHum;

/// `hop` is about 5 ms, from 32 to TACET_HUM_MAX_HOP samples, and `cpu` is resolved.
void tacet_hum_init(TacetHum* self, double rate_hz, size_t hop, TacetCpu cpu);

void tacet_hum_reset(TacetHum* self);

/// Takes the next hop and writes the hum in it. Returns false, having written nothing, if there is
/// none. The input may hold DC and non-finite samples; the estimate never does. The caller
/// flushes denormals.
bool tacet_hum_estimate(TacetHum* self, const float* in, float* hum);

/// Resets, and learns the first hum in `samples`, so that it is cancelled from its beginning
/// when they are then passed hop by hop.
void tacet_hum_prime(TacetHum* self, const float* samples, size_t count);

#endif
