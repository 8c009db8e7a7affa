#include "monitor.h"

#include <string.h>

enum { SNAPSHOTS_A_SECOND = 30 };

// Magnitudes order as their bits do, and compilers vectorise an integer maximum.
void monitor_hear(Monitor* self, Side side, const float* samples, size_t frames) {
    if (!self->watched) {
        return;
    }
    int32_t peak = self->peak_bits[side];
    for (size_t frame = 0; frame < frames; ++frame) {
        int32_t bits = 0;
        memcpy(&bits, samples + frame, sizeof bits);
        bits &= INT32_MAX;
        peak = bits > peak ? bits : peak;
    }
    self->peak_bits[side] = peak;
}

// The meters move once a hop at most, and reading them would be much of a small block's work.
static void read_meters(Monitor* self, const Learner* learner, size_t frames) {
    self->meters[TACET_METER_LATENCY] = (float)tacet_denoiser_latency(learner->denoiser);
    if (frames < self->reading_frames) {
        self->reading_frames -= frames;
        return;
    }
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        self->meters[meter] = tacet_denoiser_meter(learner->denoiser, meter);
    }
    self->reading_frames = (size_t)learner->rate_hz / 100;
}

static void fill_snapshot(Monitor* self, const Learner* learner) {
    Snapshot* snapshot = &self->snapshot;
    const TacetProfile* profiles = learner->profiles.channels;
    memcpy(snapshot->meters, self->meters, sizeof self->meters);
    memcpy(snapshot->peaks, self->peak_bits, sizeof self->peak_bits);
    snapshot->profile_status = learner_status(learner);
    snapshot->profile = profiles[profiles[0].count > 0 ? 0 : 1];
    tacet_denoiser_spectrum(learner->denoiser, &snapshot->spectrum);
}

void monitor_run(Monitor* self, const Learner* learner, size_t frames) {
    read_meters(self, learner, frames);
    const size_t period = (size_t)learner->rate_hz / SNAPSHOTS_A_SECOND;
    self->waited_frames += frames;
    if (self->watched && self->waited_frames >= period && spin_try_lock(&self->lock)) {
        fill_snapshot(self, learner);
        self->fresh = true;
        spin_unlock(&self->lock);
        self->waited_frames %= period;
        memset(self->peak_bits, 0, sizeof self->peak_bits);
    }
}

bool monitor_take(Monitor* self, Snapshot* snapshot) {
    if (!self->fresh || !spin_try_lock(&self->lock)) {
        return false;
    }
    *snapshot = self->snapshot;
    self->fresh = false;
    spin_unlock(&self->lock);
    return true;
}
