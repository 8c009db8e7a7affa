// Likely music earns a hold, and unlikely music spends it, so a false alarm ends soon while a piece
// is carried through its rests.
#include "dsp/music.h"

#include "dsp/glide.h"
#include "dsp/stft.h"

#include <tacet/denoiser.h>

#include <math.h>

static const float hop_seconds = 1.0F / TACET_HOPS_A_SECOND;
static const float to_begin = 0.75F;
static const float even = 0.52F;
static const float earning = 6;
static const float spending = 12;
static const float most_hold_seconds = 6;
/// Until a voice sets the scale, a room's rumble can pass for music, so the opening earns little.
static const float trusting_seconds = 2;

static float bounded_hold(float seconds) {
    return seconds > most_hold_seconds ? most_hold_seconds : seconds > 0 ? seconds : 0;
}

static void glide_share(TacetMusic* self) {
    self->share = self->hold_seconds > 0 ? tacet_glide(self->share, 1, hop_seconds / 0.04F)
                                         : tacet_glide(self->share, 0, hop_seconds / 0.3F);
}

void tacet_music_update(TacetMusic* self, float probability) {
    self->trust = tacet_glide(self->trust, 1, hop_seconds / trusting_seconds);
    if (self->hold_seconds > 0 || probability > to_begin) {
        const float rate = probability > even ? earning * self->trust : spending;
        self->hold_seconds =
            bounded_hold(self->hold_seconds + hop_seconds * rate * (probability - even));
    }
    glide_share(self);
}

/// A little under what callers show, since the detector runs only at whole steps.
enum { STEPS_AHEAD = TACET_LOOK_AHEAD_SECONDS * TACET_HOPS_A_SECOND / TACET_DETECTOR_HOPS - 4 };

static const float step_seconds = TACET_DETECTOR_HOPS * hop_seconds;
/// The detector is slow to hear music begin, so a hold that reaches back is spent more slowly.
static const float spending_back = 5;
static const float enough_seconds = 2.5F;

void tacet_music_track_add(TacetMusicTrack* self, bool has_sound, float probability) {
    self->evidence[self->added++ % TACET_TRACK_STEPS] =
        has_sound ? step_seconds * (probability - even) : 0;
}

static bool is_music_at(TacetMusicTrack* self, uint64_t step) {
    const uint64_t end = self->added < step + STEPS_AHEAD ? self->added : step + STEPS_AHEAD;
    float after = 0;
    for (uint64_t later = end; later-- > step;) {
        const float evidence = self->evidence[later % TACET_TRACK_STEPS];
        after = bounded_hold(after + evidence * (evidence > 0 ? earning : spending_back));
    }
    // A recording of one chord has no time to earn much.
    const bool is_music = self->before + after > fminf(enough_seconds, step_seconds * (float)end);
    const float evidence = self->evidence[step % TACET_TRACK_STEPS];
    self->before = bounded_hold(self->before + evidence * (evidence > 0 ? earning : spending));
    return is_music;
}

bool tacet_music_follow_track(TacetMusic* self, TacetMusicTrack* track) {
    const uint64_t step = track->hops_followed / TACET_DETECTOR_HOPS;
    if (step >= track->added) {
        return false;
    }
    if (track->hops_followed % TACET_DETECTOR_HOPS == 0) {
        self->hold_seconds = is_music_at(track, step) ? 1 : 0;
    }
    self->share = track->hops_followed++ == 0 ? self->hold_seconds : self->share;
    self->trust = 1;
    glide_share(self);
    return true;
}
