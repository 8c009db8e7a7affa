/// Turns the detector's probability of music into how far the `music` model takes over.
#ifndef TACET_DSP_MUSIC_H
#define TACET_DSP_MUSIC_H

#include <stdbool.h>

/// Zeroed, it has heard nothing.
typedef struct {
    float share;        ///< From 0 to 1.
    float hold_seconds; ///< Music is assumed while any is left.
    float trust;        ///< In the detector, which grows as it hears more.
} TacetMusic;

/// Takes one hop.
void tacet_music_update(TacetMusic* self, float probability);

/// Whether music is held, and this probability would start it.
bool tacet_music_is_sure(const TacetMusic* self, float probability);

#endif
