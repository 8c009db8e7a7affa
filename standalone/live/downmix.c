#include "live/downmix.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { SEGMENTS_PER_SECOND = 100, MEMORY_SECONDS = 5 };

static const double decay = 1 - 1.0 / (SEGMENTS_PER_SECOND * MEMORY_SECONDS);
// A balanced microphone in a stereo jack is upside down on one side, and a sum would cancel it.
static const double inverted_ratio = -0.5;
// Another channel takes over as the loudest only when it is 1 dB up.
static const double hysteresis = 1.25;
// Keeps one wild sample from ruling the statistics for minutes.
static const float sample_limit = 4;

void downmix_init(Downmix* self, unsigned channels, unsigned rate_hz) {
    g_assert(channels <= DOWNMIX_MAX_CHANNELS);
    *self = (Downmix){channels, rate_hz / SEGMENTS_PER_SECOND};
    for (unsigned channel = 0; channel < channels; ++channel) {
        self->inputs[channel].weight = self->inputs[channel].target = 1 / (float)channels;
    }
}

/// Each segment's own mean is taken out, so that an offset counts for nothing.
static void update_statistics(Downmix* self) {
    const double frames = (double)self->segment_frames;
    const double loudest_sum = self->inputs[self->loudest].sum;
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        DownmixInput* input = &self->inputs[channel];
        input->variance =
            decay * input->variance + (input->square - input->sum * input->sum / frames);
        input->covariance =
            decay * input->covariance + (input->product - input->sum * loudest_sum / frames);
        input->sum = input->square = input->product = 0;
        input->weight = input->target;
    }
}

/// The covariances with a new loudest channel start from what it shares with the old one.
static void follow_loudest(Downmix* self) {
    const unsigned old = self->loudest;
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        if (self->inputs[channel].variance > hysteresis * self->inputs[self->loudest].variance) {
            self->loudest = channel;
        }
    }
    if (self->loudest == old) {
        return;
    }
    const double old_variance = self->inputs[old].variance;
    const double ratio =
        old_variance > 0 ? self->inputs[self->loudest].covariance / old_variance : 0;
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        self->inputs[channel].covariance *= ratio;
    }
    self->inputs[self->loudest].covariance = self->inputs[self->loudest].variance;
}

static void update_weights(Downmix* self) {
    const double variance = self->inputs[self->loudest].variance;
    if (variance < 1e-15) {
        return;
    }
    const float polarity = copysignf(1, self->inputs[self->loudest].target);
    double copies = 0;
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        const double ratio = self->inputs[channel].covariance / variance;
        self->inputs[channel].target = ratio < inverted_ratio ? -polarity : polarity;
        copies += ratio < inverted_ratio ? -ratio : ratio;
    }
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        self->inputs[channel].target /= (float)fmax(copies, 1 + inverted_ratio);
    }
}

static double limited(float sample) {
    return isnan(sample) ? 0 : (double)CLAMP(sample, -sample_limit, sample_limit);
}

static void add_channel(Downmix* self, unsigned channel, const float* samples, const float* loudest,
                        float* out, size_t count) {
    DownmixInput input = self->inputs[channel];
    const float step = (input.target - input.weight) / (float)self->segment_frames;
    for (size_t index = 0; index < count; ++index) {
        const double sample = limited(samples[index]);
        input.sum += sample;
        input.square += sample * sample;
        input.product += sample * limited(loudest[index]);
        out[index] += (input.weight + step * (float)(self->position + index)) * samples[index];
    }
    self->inputs[channel] = input;
}

void downmix_run(Downmix* self, const float* const* in, size_t first, float* out, size_t count) {
    memset(out, 0, count * sizeof *out);
    for (size_t done = 0; done < count;) {
        const size_t run = MIN(count - done, self->segment_frames - self->position);
        for (unsigned channel = 0; channel < self->channels; ++channel) {
            add_channel(self, channel, in[channel] + first + done, in[self->loudest] + first + done,
                        out + done, run);
        }
        done += run;
        self->position = (self->position + run) % self->segment_frames;
        if (self->position == 0) {
            update_statistics(self);
            follow_loudest(self);
            update_weights(self);
        }
    }
}
