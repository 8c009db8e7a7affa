#include "cleaner.h"

#include "audio/error.h"
#include "priming.h"

#include <math.h>
#include <string.h>

enum { STEPS_PER_READ = 8 };

struct Cleaner {
    AudioReader* reader;
    Bank bank;
    size_t latency;
    /// The input, from `latency` frames before the next one that the denoisers will hear.
    double* queue;
    size_t queue_start;
    size_t queue_end;
    bool has_read_all;
    size_t frames_to_drop; ///< What comes out before the first frame does.
    double* cleaned;
    unsigned bits;
    uint64_t invalid_samples;
};

static double* queued(const Cleaner* self, size_t frame) {
    return self->queue + frame * self->bank.channels;
}

static size_t bytes_of(const Cleaner* self, size_t frames) {
    return frames * self->bank.channels * sizeof(double);
}

static size_t frames_unheard(const Cleaner* self) {
    return self->queue_end - self->queue_start - self->latency;
}

static size_t read_frames(Cleaner* self, double* frames, size_t wanted) {
    const size_t count = audio_reader_read(self->reader, frames, wanted);
    if (audio_integer_bits(audio_reader_format(self->reader)->type) == 0) {
        for (size_t i = 0; i < count * self->bank.channels; i++) {
            if (!isfinite(frames[i])) {
                frames[i] = 0.0;
                self->invalid_samples++;
            }
        }
    }
    return count;
}

/// Reads more input. After the last of it comes the silence that pushes it out of the denoisers.
static void refill(Cleaner* self, size_t steps) {
    const size_t kept = self->queue_end - self->queue_start;
    memmove(self->queue, queued(self, self->queue_start), bytes_of(self, kept));
    const size_t wanted = steps * self->bank.step;
    const size_t count = read_frames(self, queued(self, kept), wanted);
    self->queue_start = 0;
    self->queue_end = kept + count;
    self->has_read_all = count < wanted;
    if (self->has_read_all) {
        memset(queued(self, self->queue_end), 0, bytes_of(self, self->latency));
        self->queue_end += self->latency;
    }
}

/// Reads up to `frames` frames, and lets the denoisers hear them or not.
static void pass_over(Cleaner* self, uint64_t frames, bool is_heard) {
    for (size_t count = 1; frames > 0 && count > 0; frames -= count) {
        count =
            audio_reader_read(self->reader, self->cleaned, (size_t)MIN(frames, self->bank.step));
        if (is_heard) {
            bank_hear(&self->bank, self->cleaned, count);
        }
    }
}

static bool learn(Cleaner* self, const Request* request, const char* name, GError** error) {
    const Bank* bank = &self->bank;
    const double rate_hz = audio_reader_format(self->reader)->rate_hz;
    const uint64_t start = (uint64_t)llround(request->learn_from * rate_hz);
    pass_over(self, start, false);
    for (unsigned i = 0; i < bank->count; i++) {
        tacet_denoiser_set(bank->denoisers[i], TACET_LEARN, 1.0F);
    }
    pass_over(self, (uint64_t)llround(request->learn_to * rate_hz) - start, true);
    unsigned profiles = 0;
    for (unsigned i = 0; i < bank->count; i++) {
        tacet_denoiser_set(bank->denoisers[i], TACET_LEARN, 0.0F);
        profiles += tacet_denoiser_profiles_learned(bank->denoisers[i]);
        tacet_denoiser_reset(bank->denoisers[i]);
    }
    if (profiles == 0) {
        return audio_fail(error, name, "from %g to %g s it has too little sound to learn from",
                          request->learn_from, request->learn_to);
    }
    return audio_reader_rewind(self->reader, error);
}

Cleaner* cleaner_new(const Request* request, AudioReader* reader, const char* name,
                     GError** error) {
    g_autoptr(Cleaner) self = g_new0(Cleaner, 1);
    self->reader = reader;
    const TacetStatus status = bank_init(&self->bank, request, audio_reader_format(reader));
    if (status != TACET_OK) {
        audio_fail(error, name, "%s", tacet_status_text(status));
        return NULL;
    }
    self->latency = tacet_denoiser_latency(self->bank.denoisers[0]);
    self->queue_end = self->latency;
    self->frames_to_drop = self->latency;
    self->queue = g_malloc0(bytes_of(self, PRIMING_STEPS * self->bank.step + 2 * self->latency));
    self->cleaned = g_malloc(bytes_of(self, self->bank.step));
    if (request_learns(request) && !learn(self, request, name, error)) {
        return NULL;
    }
    if (!request->stream) {
        refill(self, PRIMING_STEPS);
        const size_t count = frames_unheard(self) - (self->has_read_all ? self->latency : 0);
        prime(&self->bank, queued(self, self->latency), count, request_is_for_speech(request));
    }
    return g_steal_pointer(&self);
}

void cleaner_keep_to_bits(Cleaner* self, unsigned bits) {
    self->bits = bits;
}

bool cleaner_next(Cleaner* self, Block* block) {
    *block = (Block){0};
    while (block->frames == 0) {
        if (frames_unheard(self) == 0 && !self->has_read_all) {
            refill(self, STEPS_PER_READ);
        }
        const size_t count = MIN(frames_unheard(self), self->bank.step);
        if (count == 0) {
            return false;
        }
        bank_hear(&self->bank, queued(self, self->queue_start + self->latency), count);
        if (self->bits > 0) {
            bank_round(&self->bank, self->bits, count);
        }
        bank_subtract(&self->bank, queued(self, self->queue_start), self->cleaned, count);
        const size_t dropped = MIN(count, self->frames_to_drop);
        *block = (Block){.original = queued(self, self->queue_start + dropped),
                         .cleaned = self->cleaned + dropped * self->bank.channels,
                         .frames = count - dropped,
                         .meters = bank_meters(&self->bank)};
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
        bank_clear(&self->bank);
        g_free(self->queue);
        g_free(self->cleaned);
        g_free(self);
    }
}
