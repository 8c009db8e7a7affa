/// Turns the detector's probability of music into how far the `music` model takes over.
#ifndef TACET_DSP_MUSIC_H
#define TACET_DSP_MUSIC_H

#include <stdbool.h>

/// Zeroed, there is no music.
typedef struct {
    float share;        ///< From 0 to 1.
    unsigned hold_hops; ///< For how long music is still assumed.
} TacetMusic;

/// Takes one hop.
void tacet_music_update(TacetMusic* self, float probability);

/// Whether there has been more music than a false alarm gives.
bool tacet_music_is_sure(const TacetMusic* self);

#endif
