#include "limiter.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { GLIDES_PER_SECOND = 500 };

Limiter limiter_make(const AudioFormat* format, size_t step, unsigned bits) {
    const size_t delay = (size_t)format->rate_hz / GLIDES_PER_SECOND;
    const double quantum = bits > 0 ? ldexp(1.0, 1 - (int)bits) : 0.0;
    return (Limiter){.channels = format->channels,
                     .delay = delay,
                     .ceiling = 1.0 - quantum,
                     .quantum = quantum,
                     .frames = g_new0(double, (delay + step) * format->channels),
                     .cuts = g_new0(double, 2 * (delay + step) * format->channels)};
}

void limiter_clear(Limiter* self) {
    g_free(self->frames);
    g_free(self->cuts);
}

double* limiter_input(Limiter* self) {
    const size_t frame_bytes = self->channels * sizeof(double);
    memmove(self->frames, self->frames + self->given * self->channels, self->delay * frame_bytes);
    if (self->pending > 0) {
        const size_t kept = self->pending - MIN(self->given, self->pending);
        memmove(self->cuts, self->cuts + self->given * self->channels, kept * frame_bytes);
        memset(self->cuts + kept * self->channels, 0, (self->pending - kept) * frame_bytes);
        self->pending = kept;
    }
    self->given = 0;
    return self->frames + self->delay * self->channels;
}

/// Compares bit patterns, which unlike a maximum of doubles is vectorised on every processor.
static bool nears_full_scale(const double* samples, size_t count) {
    const uint64_t threshold = 0x3FEF000000000000; // 31/32
    uint64_t borrows = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t pattern = 0;
        memcpy(&pattern, &samples[i], sizeof pattern);
        borrows |= threshold - (pattern & INT64_MAX);
    }
    return borrows > INT64_MAX;
}

/// Cuts the gain along a raised cosine that peaks at the new sample `index`.
static void cut_around(Limiter* self, size_t index, double cut) {
    for (size_t frame = 1; frame < 2 * self->delay; frame++) {
        const double shape = 0.5 - 0.5 * cos(G_PI * (double)frame / (double)self->delay);
        double* place = &self->cuts[index + frame * self->channels];
        *place = fmax(*place, cut * shape);
    }
    self->pending = MAX(self->pending, index / self->channels + 2 * self->delay);
}

const double* limiter_run(Limiter* self, const double* original, size_t count) {
    const double* fresh = self->frames + self->delay * self->channels;
    const size_t samples = count * self->channels;
    const bool may_be_over = original != NULL && nears_full_scale(fresh, samples);
    for (size_t i = 0; may_be_over && i < samples; i++) {
        const double most =
            fmax(fresh[i] > 0.0 ? self->ceiling : 1.0, copysign(1.0, fresh[i]) * original[i]);
        if (fabs(fresh[i]) > most) {
            cut_around(self, i, 1.0 - most / fabs(fresh[i]) + 1e-15);
        }
    }
    for (size_t i = 0; i < MIN(count, self->pending) * self->channels; i++) {
        if (self->cuts[i] > 0.0) {
            const double limited = self->frames[i] * (1.0 - self->cuts[i]);
            self->frames[i] =
                self->quantum > 0.0 ? rint(limited / self->quantum) * self->quantum : limited;
        }
    }
    self->given = count;
    return self->frames;
}
