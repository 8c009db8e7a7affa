#include "cleaner.h"

#include "audio/error.h"
#include "limiter.h"

#include <math.h>
#include <string.h>

enum { STEPS_PER_READ = 8 };

struct Cleaner {
    AudioReader* reader;
    Denoisers group;
    Limiter limiter;
    bool limits;
    size_t latency; ///< Of the denoisers and the limiter.
    /// The input, from `latency` frames before the next one that the denoisers will take.
    double* queue;
    size_t queue_room;
    size_t queue_start;
    size_t queue_end;
    size_t look_ahead; ///< How many frames the reading leads by.
    bool has_read_all;
    size_t frames_to_drop; ///< What comes out before the first frame does.
    unsigned bits;         ///< Samples change only in so many top bits, or in all for 0.
    uint64_t invalid_samples;
};

static double* queued(const Cleaner* self, size_t frame) {
    return self->queue + frame * self->group.channels;
}

static size_t bytes_of(const Cleaner* self, size_t frames) {
    return frames * self->group.channels * sizeof(double);
}

static size_t frames_waiting(const Cleaner* self) {
    return self->queue_end - self->queue_start - self->latency;
}

size_t read_finite(AudioReader* reader, double* frames, size_t wanted, uint64_t* invalid_samples) {
    const AudioFormat* format = audio_reader_format(reader);
    const size_t count = audio_reader_read(reader, frames, wanted);
    const size_t samples = audio_integer_bits(format->type) == 0 ? count * format->channels : 0;
    for (size_t i = 0; i < samples; i++) {
        if (!isfinite(frames[i])) {
            frames[i] = 0.0;
            ++*invalid_samples;
        }
    }
    return count;
}

/// Reads more input. After the last of it comes the silence that pushes it out of the denoisers.
/// Returns how many frames were read, which start at `*first`.
static size_t refill(Cleaner* self, size_t wanted, const double** first) {
    if (self->queue_end + wanted + self->latency > self->queue_room) {
        self->queue_end -= self->queue_start;
        memmove(self->queue, queued(self, self->queue_start), bytes_of(self, self->queue_end));
        self->queue_start = 0;
    }
    *first = queued(self, self->queue_end);
    const size_t count =
        read_finite(self->reader, queued(self, self->queue_end), wanted, &self->invalid_samples);
    self->queue_end += count;
    self->has_read_all = count < wanted;
    if (self->has_read_all) {
        memset(queued(self, self->queue_end), 0, bytes_of(self, self->latency));
        self->queue_end += self->latency;
    }
    return count;
}

static bool learn(Cleaner* self, const Request* request, const char* name, GError** error) {
    const Denoisers* group = &self->group;
    const double rate_hz = audio_reader_format(self->reader)->rate_hz;
    const uint64_t start = (uint64_t)llround(request->learn_from * rate_hz);
    audio_reader_skip_to(self->reader, (int64_t)start);
    double* block = limiter_input(&self->limiter);
    uint64_t left = (uint64_t)llround(request->learn_to * rate_hz) - start;
    for (size_t count = 1; left > 0 && count > 0; left -= count) {
        count = audio_reader_read(self->reader, block, (size_t)MIN(left, group->step));
        denoisers_show(&self->group, tacet_denoiser_learn, block, count);
    }
    unsigned profiles = 0;
    for (unsigned i = 0; i < group->count; i++) {
        profiles += tacet_denoiser_finish_learning(group->denoisers[i], NULL);
        tacet_denoiser_reset(group->denoisers[i]);
    }
    if (profiles == 0) {
        return audio_fail(error, name, "from %g to %g s it has too little sound to learn from",
                          request->learn_from, request->learn_to);
    }
    return audio_reader_rewind(self->reader, error);
}

static void fit_to_output(Cleaner* self, int type) {
    const AudioFormat* format = audio_reader_format(self->reader);
    const bool keeps_encoding = ((type ^ format->type) & SF_FORMAT_SUBMASK) == 0;
    self->bits = keeps_encoding ? format->valid_bits : 0;
    self->limits = audio_integer_bits(type) > 0 || audio_is_lossy(type);
    self->limiter = limiter_make(format, self->group.step,
                                 self->bits > 0 ? self->bits : audio_integer_bits(type));
}

Cleaner* cleaner_new(const Request* request, AudioReader* reader, int output_type, const char* name,
                     GError** error) {
    g_autoptr(Cleaner) self = g_new0(Cleaner, 1);
    self->reader = reader;
    TacetStatus status = denoisers_init(&self->group, request, audio_reader_format(reader));
    if (status != TACET_OK) {
        audio_fail(error, name, "%s", tacet_status_text(status));
        return NULL;
    }
    fit_to_output(self, output_type);
    const TacetDenoiser* denoiser = self->group.denoisers[0];
    const size_t opening = request->stream ? 0 : tacet_denoiser_priming_frames(denoiser);
    self->latency = tacet_denoiser_latency(denoiser) + self->limiter.delay;
    self->queue_end = self->latency;
    self->frames_to_drop = self->latency;
    if (!request->stream && request->settings.controls.values[TACET_KEEP_MUSIC] > 0) {
        self->look_ahead = TACET_LOOK_AHEAD_SECONDS * (size_t)audio_reader_format(reader)->rate_hz;
    }
    self->queue_room = opening + (STEPS_PER_READ + 1) * self->group.step + 2 * self->latency;
    self->queue = g_malloc(bytes_of(self, self->queue_room));
    memset(self->queue, 0, bytes_of(self, self->latency));
    if (request_learns(request) && !learn(self, request, name, error)) {
        return NULL;
    }
    if (!request->stream) {
        const double* frames = NULL;
        const size_t count = refill(self, opening, &frames);
        status = denoisers_prime(&self->group, frames, count);
    }
    if (status != TACET_OK) {
        audio_fail(error, name, "%s", tacet_status_text(status));
        return NULL;
    }
    return g_steal_pointer(&self);
}

bool cleaner_next(Cleaner* self, Block* block) {
    *block = (Block){0};
    while (block->frames == 0) {
        if (frames_waiting(self) < self->look_ahead + self->group.step && !self->has_read_all) {
            const double* frames = NULL;
            const size_t read = refill(self, STEPS_PER_READ * self->group.step, &frames);
            if (self->look_ahead > 0) {
                denoisers_show(&self->group, tacet_denoiser_look_ahead, frames, read);
            }
        }
        const size_t count = MIN(frames_waiting(self), self->group.step);
        if (count == 0) {
            return false;
        }
        denoisers_extract(&self->group, queued(self, self->queue_start + self->latency), count);
        if (self->bits > 0) {
            denoisers_round(&self->group, self->bits, count);
        }
        const double* original = queued(self, self->queue_start + self->limiter.delay);
        denoisers_subtract(&self->group, original, limiter_input(&self->limiter), count);
        const double* cleaned = limiter_run(&self->limiter, self->limits ? original : NULL, count);
        const size_t dropped = MIN(count, self->frames_to_drop);
        *block = (Block){.original = queued(self, self->queue_start + dropped),
                         .cleaned = cleaned + dropped * self->group.channels,
                         .frames = count - dropped,
                         .meters = denoisers_meters(&self->group)};
        self->frames_to_drop -= dropped;
        self->queue_start += count;
    }
    return true;
}

uint64_t cleaner_invalid_samples(const Cleaner* self) {
    return self->invalid_samples;
}

void cleaner_free(Cleaner* self) {
    if (self != NULL) {
        denoisers_clear(&self->group);
        g_free(self->queue);
        limiter_clear(&self->limiter);
        g_free(self);
    }
}
