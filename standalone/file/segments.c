#include "segments.h"

#include "audio/error.h"

#include <pthread.h>
#include <string.h>

/// Threads hand over pieces of about a second. A segment's first piece is faded in.
enum { PIECE_STEPS = 50, SEGMENT_PIECES = 60, WARM_UP_PIECES = 1, FEWEST_SEGMENTS = 2 };
enum { PIECES_AHEAD_ON_ONE_THREAD = 4, MOST_BYTES_AHEAD = 1 << 30 };

typedef struct {
    size_t frames;
    Meters meters[PIECE_STEPS];
    double cleaned[];
} Piece;

/// A thread that does every so many segments, with its own reader. There are at least two, so that
/// none has to go back for the overlap.
typedef struct {
    Segments* owner;
    pthread_t thread;
    AudioReader* reader;
    GQueue pieces;
    bool has_ended;
} Worker;

struct Segments {
    const Request* request;
    AudioReader* reader;
    int output_type;
    const char* name;
    size_t channels;
    size_t step;
    unsigned threads; ///< How many workers may run at once.
    Worker* workers;
    unsigned worker_count;
    unsigned workers_started;

    GMutex lock; ///< Guards these, and each worker's pieces and `has_ended`.
    GCond changed;
    uint64_t current_segment;
    bool is_stopping;
    GError* error;

    Piece* piece;
    uint64_t steps_given;
    double* original;
    uint64_t invalid_samples;
};

// A pipe can be read only once, a learned profile would have to be learned for each segment, and
// simulated faults are meant to pile up.
bool segments_suit(const Request* request, const AudioReader* reader) {
    const AudioFormat* format = audio_reader_format(reader);
    return !request->stream && !request_learns(request) && !audio_reader_is_pipe(reader) &&
           request->settings.controls.values[TACET_FAULT_RATE] == 0.0F && format->valid_bits == 0 &&
           format->frames > (int64_t)FEWEST_SEGMENTS * SEGMENT_PIECES * format->rate_hz;
}

static size_t piece_frames(const Segments* self) {
    return PIECE_STEPS * self->step;
}

/// Takes the piece. Returns false if the work is to stop.
static bool hand_over(Worker* worker, Piece* piece) {
    Segments* self = worker->owner;
    g_mutex_lock(&self->lock);
    g_queue_push_tail(&worker->pieces, piece);
    g_cond_broadcast(&self->changed);
    while (self->threads == 1 && worker->pieces.length >= PIECES_AHEAD_ON_ONE_THREAD &&
           !self->is_stopping) {
        g_cond_wait(&self->changed, &self->lock);
    }
    const bool goes_on = !self->is_stopping;
    g_mutex_unlock(&self->lock);
    return goes_on;
}

/// Fills a piece from what is left of `block`, and then from the cleaner.
static Piece* fill_piece(const Segments* self, Cleaner* cleaner, Block* block) {
    const size_t frame_bytes = self->channels * sizeof(double);
    Piece* piece = g_malloc(sizeof *piece + piece_frames(self) * frame_bytes);
    piece->frames = 0;
    while (piece->frames < piece_frames(self) &&
           (block->frames > 0 || cleaner_next(cleaner, block))) {
        const size_t count = MIN(block->frames, self->step - piece->frames % self->step);
        memcpy(piece->cleaned + piece->frames * self->channels, block->cleaned,
               count * frame_bytes);
        piece->meters[piece->frames / self->step] = block->meters;
        piece->frames += count;
        block->cleaned += count * self->channels;
        block->frames -= count;
    }
    return piece;
}

/// Returns whether the recording goes on after it.
static bool clean_segment(Worker* worker, uint64_t segment, GError** error) {
    const Segments* self = worker->owner;
    const uint64_t first = segment * SEGMENT_PIECES;
    const uint64_t start = first - MIN(first, WARM_UP_PIECES);
    audio_reader_skip_to(worker->reader, (int64_t)(start * piece_frames(self)));
    g_autoptr(Cleaner) cleaner =
        cleaner_new(self->request, worker->reader, self->output_type, self->name, error);
    bool goes_on = cleaner != NULL;
    Block block = {0};
    for (uint64_t index = start; index <= first + SEGMENT_PIECES && goes_on; index++) {
        Piece* piece = fill_piece(self, cleaner, &block);
        goes_on = piece->frames == piece_frames(self);
        if (index < first) {
            g_free(piece);
        } else {
            goes_on = hand_over(worker, piece) && goes_on;
        }
    }
    return audio_reader_check(worker->reader, error) && goes_on;
}

static bool await_turn(Segments* self, uint64_t segment) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    while (segment >= self->current_segment + self->threads && !self->is_stopping) {
        g_cond_wait(&self->changed, &self->lock);
    }
    return !self->is_stopping;
}

static void* work(void* data) {
    Worker* worker = data;
    Segments* self = worker->owner;
    GError* error = NULL;
    uint64_t segment = (uint64_t)(worker - self->workers);
    while (await_turn(self, segment) && clean_segment(worker, segment, &error)) {
        segment += self->worker_count;
    }
    g_mutex_lock(&self->lock);
    worker->has_ended = true;
    self->error = self->error != NULL ? self->error : g_steal_pointer(&error);
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->lock);
    g_clear_error(&error);
    return NULL;
}

static bool start_worker(Segments* self, GError** error) {
    Worker* worker = &self->workers[self->workers_started];
    worker->owner = self;
    worker->reader =
        audio_reader_open_another(self->reader, audio_reader_track(self->reader), error);
    if (worker->reader == NULL) {
        return false;
    }
    const int failure = pthread_create(&worker->thread, NULL, work, worker);
    self->workers_started += failure == 0;
    return failure == 0 || audio_fail_errno(error, self->name, failure);
}

Segments* segments_new(const Request* request, AudioReader* reader, int output_type,
                       unsigned threads, const char* name, GError** error) {
    const AudioFormat* format = audio_reader_format(reader);
    Segments* self = g_new(Segments, 1);
    *self = (Segments){.request = request,
                       .reader = reader,
                       .output_type = output_type,
                       .name = name,
                       .channels = format->channels,
                       .step = denoisers_step(format)};
    const size_t segment_frames = SEGMENT_PIECES * piece_frames(self);
    const size_t affordable = MOST_BYTES_AHEAD / (segment_frames * self->channels * sizeof(double));
    const size_t useful = MIN(affordable, (size_t)format->frames / segment_frames + 1);
    self->threads = (unsigned)MAX(MIN(threads, useful), 1);
    self->worker_count = MAX(self->threads, 2);
    self->workers = g_new0(Worker, self->worker_count);
    self->original = g_new(double, self->step * self->channels);
    while (self->workers_started < self->worker_count) {
        if (!start_worker(self, error)) {
            segments_free(self);
            return NULL;
        }
    }
    return self;
}

/// Returns NULL if the worker has no more.
static Piece* receive(Segments* self, uint64_t segment) {
    Worker* worker = &self->workers[segment % self->worker_count];
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->current_segment = segment;
    g_cond_broadcast(&self->changed);
    while (worker->pieces.length == 0 && !worker->has_ended) {
        g_cond_wait(&self->changed, &self->lock);
    }
    return g_queue_pop_head(&worker->pieces);
}

static void take_piece(Segments* self, uint64_t index) {
    const uint64_t segment = index / SEGMENT_PIECES;
    Piece* old = index > 0 && index % SEGMENT_PIECES == 0 ? receive(self, segment - 1) : NULL;
    g_free(self->piece);
    Piece* piece = self->piece = receive(self, segment);
    for (size_t frame = 0; old != NULL && piece != NULL && frame < MIN(old->frames, piece->frames);
         frame++) {
        const double share = 1.0 - (double)frame / (double)piece_frames(self);
        for (size_t i = frame * self->channels; i < (frame + 1) * self->channels; i++) {
            piece->cleaned[i] += share * (old->cleaned[i] - piece->cleaned[i]);
        }
    }
    g_free(old);
}

bool segments_next(Segments* self, Block* block) {
    *block = (Block){0};
    const size_t count =
        read_finite(self->reader, self->original, self->step, &self->invalid_samples);
    const size_t step = (size_t)(self->steps_given % PIECE_STEPS);
    if (count == 0) {
        return false;
    }
    if (step == 0) {
        take_piece(self, self->steps_given / PIECE_STEPS);
    }
    if (self->piece == NULL || self->piece->frames < step * self->step + count) {
        g_mutex_lock(&self->lock);
        audio_fail(&self->error, self->name, "it changed while it was being read");
        g_mutex_unlock(&self->lock);
        return false;
    }
    self->steps_given++;
    *block = (Block){self->original, self->piece->cleaned + step * self->step * self->channels,
                     count, self->piece->meters[step]};
    return true;
}

bool segments_check(Segments* self, GError** error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (self->error != NULL && *error == NULL) {
        *error = g_error_copy(self->error);
    }
    return self->error == NULL;
}

uint64_t segments_invalid_samples(const Segments* self) {
    return self->invalid_samples;
}

void segments_free(Segments* self) {
    if (self == NULL) {
        return;
    }
    g_mutex_lock(&self->lock);
    self->is_stopping = true;
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->lock);
    for (unsigned i = 0; i < self->worker_count; i++) {
        if (i < self->workers_started) {
            pthread_join(self->workers[i].thread, NULL);
        }
        g_queue_clear_full(&self->workers[i].pieces, g_free);
        audio_reader_free(self->workers[i].reader);
    }
    g_clear_error(&self->error);
    g_free(self->workers);
    g_free(self->piece);
    g_free(self->original);
    g_free(self);
}
