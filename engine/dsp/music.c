// Likely music earns a hold, and unlikely music spends it, so a false alarm ends soon while a piece
// is carried through its rests.
#include "dsp/music.h"

#include "dsp/glide.h"
#include "dsp/stft.h"

#include <tacet/denoiser.h>

#include <math.h>

static const float hop_seconds = 1.0F / TACET_HOPS_A_SECOND;
static const float step_seconds = (float)TACET_DETECTOR_HOPS / TACET_HOPS_A_SECOND;

static const float to_begin = 0.9F;
/// The probability that leaves the hold as it is falls as the hold grows: a bed is hard to hear
/// under words, and should not come and go with them.
static const float even_when_empty = 0.65F;
static const float even_when_full = 0.3F;
static const float hold_rate = 1.33F; ///< Of a full hold a second, for each unit of probability.
/// In a recording, what the past and the future must earn between them.
static const float enough_hold = 0.36F;
static const float silence = -1;

/// A little under what callers show, since the detector runs only at whole steps.
enum { STEPS_AHEAD = TACET_LOOK_AHEAD_SECONDS * TACET_HOPS_A_SECOND / TACET_DETECTOR_HOPS - 4 };

static float next_hold(float hold, float probability, float seconds) {
    const float even = even_when_empty + hold * (even_when_full - even_when_empty);
    const float next = hold + hold_rate * seconds * (probability - even);
    return probability == silence ? hold : next > 1 ? 1 : next > 0 ? next : 0;
}

static void glide_share(TacetMusic* self) {
    self->share = self->hold > 0 ? tacet_glide(self->share, 1, hop_seconds / 0.04F)
                                 : tacet_glide(self->share, 0, hop_seconds / 0.3F);
}

void tacet_music_update(TacetMusic* self, float probability) {
    if (self->hold > 0 || probability > to_begin) {
        self->hold = next_hold(self->hold, probability, hop_seconds);
    }
    glide_share(self);
}

void tacet_music_track_add(TacetMusicTrack* self, bool has_sound, float probability) {
    self->probabilities[self->added++ % TACET_TRACK_STEPS] = has_sound ? probability : silence;
}

/// The hold is also earned backwards from the future, so it reaches before the music's first note.
static bool is_music_at(TacetMusicTrack* self, uint64_t step) {
    const uint64_t end = self->added < step + STEPS_AHEAD ? self->added : step + STEPS_AHEAD;
    float after = 0;
    for (uint64_t later = end; later-- > step;) {
        after = next_hold(after, self->probabilities[later % TACET_TRACK_STEPS], step_seconds);
    }
    // A recording of one chord has no time to earn much.
    const float needed = enough_hold * fminf(1, 0.5F * step_seconds * (float)end);
    const bool is_music = self->before + after > needed;
    self->before =
        next_hold(self->before, self->probabilities[step % TACET_TRACK_STEPS], step_seconds);
    return is_music;
}

bool tacet_music_follow_track(TacetMusic* self, TacetMusicTrack* track) {
    const uint64_t step = track->hops_followed / TACET_DETECTOR_HOPS;
    if (step >= track->added) {
        return false;
    }
    if (track->hops_followed % TACET_DETECTOR_HOPS == 0) {
        self->hold = is_music_at(track, step) ? 1 : 0;
    }
    self->share = track->hops_followed++ == 0 ? self->hold : self->share;
    glide_share(self);
    return true;
}
