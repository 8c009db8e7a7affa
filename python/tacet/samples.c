#include "samples.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 1024, ///< Small enough to stay in the cache between its three passes.
    FADES_A_SEGMENT = 60,
};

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

static inline double finite_or_zero(double sample) {
    return fabs(sample) <= DBL_MAX ? sample : 0;
}

/// Subtracting the noise from the input itself keeps a double's precision.
static bool subtracts(const Pass* self) {
    return self->is_whole && self->in.is_double && !self->listens;
}

static inline void write_strided(const Pass* self, size_t start, size_t count, const float* plane,
                                 size_t stride) {
    if (!self->out.is_double) {
        for (size_t i = 0; i < count; ++i) {
            ((float*)self->out.data)[start + i * stride] = plane[i];
        }
    } else if (subtracts(self)) {
        for (size_t i = 0; i < count; ++i) {
            const double sample = ((const double*)self->in.data)[start + i * stride];
            ((double*)self->out.data)[start + i * stride] =
                finite_or_zero(sample) - (double)plane[i];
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

typedef struct {
    float samples[TACET_MAX_CHANNELS][BLOCK];
    float* planes[TACET_MAX_CHANNELS];
} Block;

/// Keeps what the denoiser has seen as far ahead as its opening was.
static void look_ahead(Pass* self, size_t count, Block* block) {
    const size_t part = at_most(count, self->in.frames - self->shown);
    read_planes(self->in, self->shown, part, block->planes);
    tacet_denoiser_look_ahead(self->denoiser, (const float* const*)block->planes, part);
    self->shown += part;
}

/// Runs the next `count` frames, and leaves the output, or else the noise, in `block`.
static void run_block(Pass* self, size_t count, bool extracts, Block* block) {
    block->planes[0] = block->samples[0];
    block->planes[1] = block->samples[1];
    if (self->is_whole) {
        look_ahead(self, count, block);
    }
    read_planes(self->in, self->taken, count, block->planes);
    const float* const* in = (const float* const*)block->planes;
    if (extracts) {
        tacet_denoiser_extract(self->denoiser, in, block->planes, count);
    } else {
        tacet_denoiser_process(self->denoiser, in, block->planes, count);
    }
    self->taken += count;
}

static void write_until(Pass* self, size_t end) {
    // A lone channel of floats is already as the library takes it.
    if (self->in.stride == 1 && !self->in.is_double && !self->is_whole) {
        const float* in = (const float*)self->in.data + self->written;
        float* out = (float*)self->out.data + self->written;
        tacet_denoiser_process(self->denoiser, &in, &out, end - self->written);
        self->written = end;
    }
    while (self->written < end) {
        Block block;
        const size_t count = at_most(end - self->written, BLOCK);
        run_block(self, count, subtracts(self), &block);
        write_planes(self, self->written, count, block.planes);
        self->written += count;
    }
}

/// Primes the denoiser at `start`, and runs it until its output reaches `written`.
static TacetStatus start_at(Pass* self, size_t start) {
    const size_t count =
        at_most(self->in.frames - start, tacet_denoiser_priming_frames(self->denoiser));
    float* opening = malloc((self->in.channels * count + 1) * sizeof *opening);
    if (!opening) {
        return TACET_NO_MEMORY;
    }
    float* const planes[TACET_MAX_CHANNELS] = {opening, opening + count};
    read_planes(self->in, start, count, planes);
    const TacetStatus status =
        tacet_denoiser_prime(self->denoiser, (const float* const*)planes, count);
    free(opening);
    self->shown = start + count;
    const size_t end = self->written + tacet_denoiser_latency(self->denoiser);
    for (self->taken = start; self->taken < end;) {
        Block block;
        run_block(self, at_most(end - self->taken, BLOCK), false, &block);
    }
    return status;
}

/// Takes the noise of the next `count` frames, one channel after another.
static void extract(Pass* self, size_t count, float* noise) {
    for (size_t done = 0; done < count; done += BLOCK) {
        Block block;
        const size_t part = at_most(count - done, BLOCK);
        run_block(self, part, true, &block);
        for (size_t channel = 0; channel < self->in.channels; ++channel) {
            memcpy(noise + channel * count + done, block.samples[channel], part * sizeof *noise);
        }
    }
}

static void write_fade(Pass* self, size_t count, const float* old_noise, const float* new_noise) {
    for (size_t i = 0; i < self->in.channels * count; ++i) {
        const size_t at = (self->written + i % count) * self->in.stride + i / count;
        const double sample =
            finite_or_zero(self->in.is_double ? ((double*)self->in.data)[at]
                                              : (double)((float*)self->in.data)[at]);
        const double share = 1.0 - (double)(i % count) / (double)self->fade_frames;
        double cleaned = sample - (double)new_noise[i];
        cleaned += share * ((sample - (double)old_noise[i]) - cleaned);
        const double result = self->listens ? sample - cleaned : cleaned;
        if (self->out.is_double) {
            ((double*)self->out.data)[at] = result;
        } else {
            ((float*)self->out.data)[at] = (float)result;
        }
    }
    self->written += count;
}

static TacetStatus start_segment(Pass* self) {
    const size_t count = at_most(self->fade_frames, self->in.frames - self->written);
    const size_t samples = self->in.channels * count;
    float* noise = calloc(2 * samples + 1, sizeof *noise);
    if (!noise) {
        return TACET_NO_MEMORY;
    }
    extract(self, count, noise);
    const TacetStatus status = start_at(self, self->written - self->fade_frames);
    extract(self, count, noise + samples);
    write_fade(self, count, noise, noise + samples);
    free(noise);
    return status;
}

TacetStatus pass_continue(Pass* self, size_t frames) {
    const size_t segment = FADES_A_SEGMENT * self->fade_frames;
    size_t end = at_most(self->written + frames, self->out.frames);
    if (segment > 0) {
        if (self->written > 0 && self->written % segment == 0) {
            return start_segment(self);
        }
        end = at_most(end, (self->written / segment + 1) * segment);
    }
    const TacetStatus status = self->is_whole && self->written == 0 ? start_at(self, 0) : TACET_OK;
    if (status == TACET_OK) {
        write_until(self, end);
    }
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
