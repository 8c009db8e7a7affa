#include "hum/hum.h"

#include "base/denormals.h"

#include <math.h>
#include <string.h>

// Noise gives the search a score of about 9, and seldom 18.
static const float score_to_start = 25;
static const float score_to_go_on = 14;

enum { GRACE_FRAMES = 25, TRIAL_FRAMES = 150 };

void tacet_hum_init(TacetHum* self, double rate_hz, size_t hop, TacetCpu cpu) {
    self->hop = hop;
    tacet_hum_search_init(&self->search, rate_hz, hop, cpu);
    tacet_hum_tracker_init(&self->tracker, rate_hz, cpu);
    tacet_hum_reset(self);
}

void tacet_hum_reset(TacetHum* self) {
    tacet_hum_search_reset(&self->search);
    self->tracker.stage = TACET_HUM_ABSENT;
    self->is_playing = false;
    self->failed_score = 0;
    self->hops_to_onset = 0;
    self->elapsed = self->filled = 0;
}

static bool is_worth_following(const TacetHumTracker* tracker, TacetHumCandidate best) {
    if (tracker->frames < GRACE_FRAMES) {
        return true;
    }
    const double distance_hz = (double)(best.nominal_hz + best.offset_hz) - tracker->nominal_hz -
                               tacet_hum_tracker_offset_hz(tracker);
    const bool is_promising = tracker->frames < TRIAL_FRAMES && fabs(distance_hz) < 0.125;
    return best.score > score_to_go_on && (is_promising || tracker->steady_frames > 0);
}

/// Starts a trial when the search has a candidate, and ends one that leads nowhere.
static void search(TacetHum* self, const float* in) {
    if (!tacet_hum_search_update(&self->search, in)) {
        return;
    }
    const TacetHumCandidate best = self->search.state.best;
    TacetHumTracker* tracker = &self->tracker;
    self->failed_score *= 0.998F;
    if (tracker->stage == TACET_HUM_TRIAL && !is_worth_following(tracker, best)) {
        tracker->stage = TACET_HUM_ABSENT;
        // What has had a full trial needs a better score for its next one.
        self->failed_score = tracker->frames >= TRIAL_FRAMES ? best.score : self->failed_score;
    }
    if (tracker->stage == TACET_HUM_ABSENT &&
        best.score > fmaxf(score_to_start, 1.5F * self->failed_score)) {
        tacet_hum_tracker_start(tracker, best);
        self->elapsed = self->filled = 0;
    }
}

/// Returns whether the hop completed a frame.
static bool track(TacetHum* self, const float* in) {
    memcpy(self->history + self->filled, in, self->hop * sizeof *in);
    self->filled += self->hop;
    self->elapsed += self->hop;
    const size_t length = self->tracker.frame_length;
    if (self->filled < length) {
        return false;
    }
    tacet_hum_tracker_update(&self->tracker, self->history + self->filled - length,
                             (double)(self->elapsed - length));
    const size_t kept = length - TACET_HUM_FRAME_HOPS * self->hop;
    memmove(self->history, self->history + self->filled - kept, kept * sizeof *in);
    self->filled = kept;
    self->elapsed = length;
    return true;
}

/// Returns whether the tracker's estimate has changed.
static bool follow(TacetHum* self, const float* in) {
    const bool was_locked = self->tracker.stage == TACET_HUM_LOCKED;
    if (!was_locked) {
        search(self, in);
    }
    const bool has_changed = self->tracker.stage != TACET_HUM_ABSENT && track(self, in);
    if (was_locked && self->tracker.stage != TACET_HUM_LOCKED) {
        tacet_hum_search_reset(&self->search);
    }
    return has_changed;
}

/// Takes up the tracker's estimate, from `offset` samples after the start of its last frame.
static void adopt(TacetHum* self, size_t offset) {
    self->is_playing = self->tracker.stage == TACET_HUM_LOCKED;
    self->playing = self->is_playing ? self->tracker.harmonics.cancelled : (TacetPhasors){0};
    self->oscillator = tacet_hum_tracker_oscillator(&self->tracker, (double)offset);
}

static void play(const TacetHum* self, float* hum) {
    self->tracker.sinusoids->synthesise(&self->playing, self->oscillator, self->hop, hum);
}

static void crossfade(TacetHum* self, float* hum) {
    float before[TACET_HUM_MAX_HOP];
    if (!self->is_playing) {
        self->playing = (TacetPhasors){0};
        self->oscillator = (TacetOscillator){0};
    }
    play(self, before);
    adopt(self, self->elapsed - self->hop);
    play(self, hum);
    const float step = 1 / (float)self->hop;
    for (int i = 0; i < (int)self->hop; ++i) {
        hum[i] = before[i] + (float)(i + 1) * step * (hum[i] - before[i]);
    }
}

static bool is_silent(const float* samples, size_t count) {
    while (count > 0 && samples[count - 1] == 0) {
        --count;
    }
    return count == 0;
}

bool tacet_hum_estimate(TacetHum* self, const float* in, float* hum) {
    if (self->hops_to_onset > 0) {
        --self->hops_to_onset;
        return false;
    }
    const bool has_changed = follow(self, in);
    if (!self->is_playing && self->tracker.stage != TACET_HUM_LOCKED) {
        return false;
    }
    // A muted input holds no hum, so there an estimate would be heard in its place.
    if (is_silent(in, self->hop)) {
        self->is_playing = false;
        return false;
    }
    if (has_changed || !self->is_playing) {
        crossfade(self, hum);
    } else {
        play(self, hum);
    }
    self->oscillator.phase += self->oscillator.step * (double)self->hop;
    return true;
}

/// The tracker as it stood after a frame that supported its lock.
typedef struct {
    TacetHumTracker tracker;
    size_t start; ///< Of that frame.
} Snapshot;

/// Returns the end of the first lock. Its stage tells whether there was one.
static Snapshot track_forwards(TacetHum* self, const float* samples, size_t count) {
    Snapshot last = {self->tracker, 0};
    for (size_t end = self->hop; end <= count; end += self->hop) {
        if (!follow(self, samples + end - self->hop)) {
            continue;
        }
        const bool is_locked = self->tracker.stage == TACET_HUM_LOCKED;
        if (is_locked && self->tracker.harm == 0) {
            last = (Snapshot){self->tracker, end - self->tracker.frame_length};
        } else if (!is_locked && last.tracker.stage == TACET_HUM_LOCKED) {
            break;
        }
    }
    return last;
}

/// The earliest frame that supports a lock has the hum in at least its later half, and right after
/// any digital silence that it starts with.
static size_t find_onset(const Snapshot* earliest, const float* samples, size_t hop) {
    const size_t middle = earliest->start + earliest->tracker.frame_length / 2;
    size_t onset = (earliest->start + hop - 1) / hop * hop;
    const bool follows_silence = is_silent(samples + earliest->start, hop);
    while (onset < middle && (!follows_silence || is_silent(samples + onset, hop))) {
        onset += hop;
    }
    return onset;
}

/// Moves `last` back to where the hum begins, and returns the first sample to cancel.
static size_t track_backwards(Snapshot* last, const float* samples, size_t hop) {
    const size_t stride = TACET_HUM_FRAME_HOPS * hop;
    Snapshot next = *last;
    while (next.start > 0) {
        const size_t step = next.start < stride ? next.start : stride;
        next.start -= step;
        tacet_hum_tracker_update(&next.tracker, samples + next.start, -(double)step);
        if (next.tracker.stage != TACET_HUM_LOCKED) {
            return find_onset(last, samples, hop);
        }
        if (next.tracker.harm == 0 || next.start == 0) {
            *last = next;
        }
    }
    return 0;
}

void tacet_hum_prime(TacetHum* self, const float* samples, size_t count) {
    const TacetFloatMode mode = tacet_flush_denormals();
    tacet_hum_reset(self);
    Snapshot last = track_forwards(self, samples, count);
    tacet_hum_reset(self);
    if (last.tracker.stage == TACET_HUM_LOCKED) {
        const size_t onset = track_backwards(&last, samples, self->hop);
        self->tracker = last.tracker;
        self->hops_to_onset = onset / self->hop;
        self->elapsed = onset - last.start;
        if (onset == 0) {
            adopt(self, 0); // At once, where a later onset fades in.
        }
    }
    tacet_float_mode_set(mode);
}
