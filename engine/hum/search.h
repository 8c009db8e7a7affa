/// The cheap test that runs while no hum is known: do the lowest harmonics of some frequency near
/// 50 or 60 Hz keep their phase? Magnitudes are ignored, so a pause counts as much as a loud word.
#ifndef TACET_HUM_SEARCH_H
#define TACET_HUM_SEARCH_H

#include "base/cpu.h"
#include "base/memory.h"

enum {
    TACET_HUM_MAX_HOP = 960,
    TACET_SEARCH_POINTS = 8, ///< Samples that a hop is decimated to: about 1.6 kHz.
    TACET_SEARCH_TAPS = TACET_HUM_MAX_HOP / 4 + 16,
    TACET_SEARCH_HOPS = 8, ///< From one frame to the next. Frames overlap by half.
    TACET_SEARCH_FRAME = 2 * TACET_SEARCH_HOPS * TACET_SEARCH_POINTS,
    TACET_SEARCH_HARMONICS = 16,
    TACET_SEARCH_LINES = 2 * TACET_SEARCH_HARMONICS, ///< Those of 50 Hz, then those of 60 Hz.
    TACET_SEARCH_OFFSETS = 16,                       ///< Frequencies tried around each.
};

typedef struct {
    TACET_ALIGNED float re[TACET_SEARCH_LINES];
    float im[TACET_SEARCH_LINES];
} TacetSearchLines;

/// A fundamental, and how far its harmonics' coherence exceeds that of noise.
typedef struct {
    float nominal_hz;
    float offset_hz;
    float doubt_hz; ///< About how far out `offset_hz` may be.
    float score;
} TacetHumCandidate;

typedef struct TacetHumSearch TacetHumSearch;

typedef struct {
    /// Appends one hop to the frame.
    void (*decimate)(TacetHumSearch* self, const float* in);
    /// Adds a full frame to the sums, and scores each offset of 50 Hz and of 60 Hz.
    void (*score)(TacetHumSearch* self, float scores[2][TACET_SEARCH_OFFSETS]);
} TacetSearchKernels;

TACET_DECLARE_FOR_CPUS(TacetSearchKernels, tacet_search);

struct TacetHumSearch {
    struct {
        TacetSearchLines sums[TACET_SEARCH_OFFSETS]; ///< Leaky sums of unit phasors.
        float frame[TACET_SEARCH_FRAME];
        float carry[16];   ///< This hop's part of the next hop's first point, not yet summed.
        float noise_power; ///< What a sum's power would be for random phases.
        size_t filled;
        TacetHumCandidate best;
    } state;
    TacetSearchLines
        rotations[TACET_SEARCH_OFFSETS]; ///< Each line's rotation and decay between frames.
    TacetSearchLines steps;              ///< Each line's rotation between points.
    float ceilings[TACET_SEARCH_LINES];  ///< The most that a line adds to a score.
    float window[TACET_SEARCH_FRAME];
    float taps[(TACET_SEARCH_POINTS + 1) * TACET_SEARCH_TAPS]; ///< `tap_count` for each point.
    size_t starts[TACET_SEARCH_POINTS + 1];
    size_t tap_count;
    const TacetSearchKernels* run;
};

void tacet_hum_search_init(TacetHumSearch* self, double rate_hz, size_t hop, TacetCpu cpu);

void tacet_hum_search_reset(TacetHumSearch* self);

/// Takes a hop. Returns whether that completed a frame, and so renewed `state.best`.
bool tacet_hum_search_update(TacetHumSearch* self, const float* in);

#endif
