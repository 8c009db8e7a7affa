#include "samples.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1024 }; // Small enough to stay in the cache between its three passes.

static size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

static inline void read_strided(Samples from, size_t start, size_t count, float* plane,
                                size_t stride) {
    if (from.is_double) {
        for (size_t i = 0; i < count; ++i) {
            plane[i] = (float)((const double*)from.data)[start + i * stride];
        }
    } else {
        for (size_t i = 0; i < count; ++i) {
            plane[i] = ((const float*)from.data)[start + i * stride];
        }
    }
}

/// Frames past the end are silent.
static void read_planes(Samples from, size_t frame, size_t count, float* const* planes) {
    const size_t present = at_most(count, from.frames - at_most(frame, from.frames));
    for (size_t channel = 0; channel < at_most(from.channels, TACET_MAX_CHANNELS); ++channel) {
        const size_t start = frame * from.stride + channel;
        // A constant stride lets the compiler vectorise the common cases.
        if (from.stride == 1) {
            read_strided(from, start, present, planes[channel], 1);
        } else if (from.stride == 2) {
            read_strided(from, start, present, planes[channel], 2);
        } else {
            read_strided(from, start, present, planes[channel], from.stride);
        }
        memset(planes[channel] + present, 0, (count - present) * sizeof(float));
    }
}

static inline void write_strided(const Pass* self, size_t start, size_t count, const float* plane,
                                 size_t stride) {
    if (!self->out.is_double) {
        for (size_t i = 0; i < count; ++i) {
            ((float*)self->out.data)[start + i * stride] = plane[i];
        }
    } else if (self->subtracts) {
        for (size_t i = 0; i < count; ++i) {
            const double sample = ((const double*)self->in.data)[start + i * stride];
            ((double*)self->out.data)[start + i * stride] =
                (fabs(sample) <= DBL_MAX ? sample : 0) - (double)plane[i];
        }
    } else {
        for (size_t i = 0; i < count; ++i) {
            ((double*)self->out.data)[start + i * stride] = (double)plane[i];
        }
    }
}

static void write_planes(const Pass* self, size_t frame, size_t count, float* const* planes) {
    const size_t stride = self->out.stride;
    for (size_t channel = 0; channel < at_most(self->out.channels, TACET_MAX_CHANNELS); ++channel) {
        if (stride == 1) {
            write_strided(self, frame, count, planes[channel], 1);
        } else {
            write_strided(self, frame * stride + channel, count, planes[channel], stride);
        }
    }
}

/// A lone channel of floats is already as the library takes it.
static bool continue_directly(Pass* self, size_t frames) {
    if (self->in.stride != 1 || self->in.is_double || self->done < self->delay ||
        self->done >= self->in.frames) {
        return false;
    }
    const size_t count = at_most(frames, self->in.frames - self->done);
    const float* in = (const float*)self->in.data + self->done;
    float* out = (float*)self->out.data + self->done - self->delay;
    tacet_denoiser_process(self->denoiser, &in, &out, count);
    self->done += count;
    return true;
}

static void continue_by_block(Pass* self, size_t frames) {
    float block[TACET_MAX_CHANNELS][BLOCK];
    float* const planes[TACET_MAX_CHANNELS] = {block[0], block[1]};
    const bool drops = self->done < self->delay;
    const size_t count = at_most(drops ? self->delay - self->done : frames, BLOCK);
    read_planes(self->in, self->done, count, planes);
    if (self->subtracts && self->in.is_double) {
        tacet_denoiser_extract(self->denoiser, (const float* const*)planes, planes, count);
    } else {
        tacet_denoiser_process(self->denoiser, (const float* const*)planes, planes, count);
    }
    if (!drops) {
        write_planes(self, self->done - self->delay, count, planes);
    }
    self->done += count;
}

bool pass_continue(Pass* self, size_t frames) {
    const size_t total = self->in.frames + self->delay;
    const size_t end = at_most(self->done + frames, total);
    while (self->done < end) {
        if (!continue_directly(self, end - self->done)) {
            continue_by_block(self, end - self->done);
        }
    }
    return self->done < total;
}

TacetStatus samples_prime(Samples samples, TacetDenoiser* denoiser) {
    const size_t count = at_most(samples.frames, tacet_denoiser_priming_frames(denoiser));
    float* opening = malloc((samples.channels * count + 1) * sizeof *opening);
    if (!opening) {
        return TACET_NO_MEMORY;
    }
    float* const planes[TACET_MAX_CHANNELS] = {opening, opening + count};
    read_planes(samples, 0, count, planes);
    const TacetStatus status = tacet_denoiser_prime(denoiser, (const float* const*)planes, count);
    free(opening);
    return status;
}

bool samples_learn(Samples samples, TacetDenoiser* denoiser) {
    float block[TACET_MAX_CHANNELS][BLOCK];
    float* const planes[TACET_MAX_CHANNELS] = {block[0], block[1]};
    for (size_t done = 0; done < samples.frames; done += BLOCK) {
        const size_t count = at_most(samples.frames - done, BLOCK);
        read_planes(samples, done, count, planes);
        tacet_denoiser_learn(denoiser, (const float* const*)planes, count);
    }
    const bool has_learned = tacet_denoiser_finish_learning(denoiser, NULL);
    tacet_denoiser_reset(denoiser);
    return has_learned;
}
