/// Turns the detector's probability of music into how far the `music` model takes over.
#ifndef TACET_DSP_MUSIC_H
#define TACET_DSP_MUSIC_H

#include <stdbool.h>
#include <stdint.h>

enum {
    TACET_DETECTOR_HOPS = 6, ///< A music detector runs once in this many.
    TACET_TRACK_STEPS = 512,
};

/// Zeroed, it has heard nothing.
typedef struct {
    float share; ///< From 0 to 1,
    float hold;  ///< as is this. Music is assumed while any is left.
} TacetMusic;

/// Takes one hop of a stream.
void tacet_music_update(TacetMusic* self, float probability);

/// The detector's findings in a recording, one for each of its runs. Zeroed, it is empty.
typedef struct {
    float probabilities[TACET_TRACK_STEPS]; ///< A ring.
    uint64_t added;
    uint64_t hops_followed;
    float before; ///< What the steps that were followed have left of a hold.
} TacetMusicTrack;

void tacet_music_track_add(TacetMusicTrack* self, bool has_sound, float probability);

/// Takes one hop of a recording, and decides by what lies both before and after it. Returns false,
/// and changes nothing, past the track's end.
bool tacet_music_follow_track(TacetMusic* self, TacetMusicTrack* track);

#endif
