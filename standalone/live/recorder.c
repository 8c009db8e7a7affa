#include "live/recorder.h"

#include "audio/error.h"
#include "audio/writer.h"
#include "live/clock.h"

#include <tacet/denoiser.h>

#include <errno.h>
#include <soxr.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { BATCH = 2048, MAX_WIDTH = TRACK_COUNT * TACET_MAX_CHANNELS, REST_US = 20000 };

static const double checkpoint_seconds = 0.25;

struct Recorder {
    Recording recording;
    Ring* ring;
    unsigned ring_rate_hz;
    GThread* thread;
    int ended_descriptor;
    _Atomic uint64_t released;
    atomic_bool should_finish;
    atomic_bool has_ended;

    // The thread's, until it has ended.
    AudioWriter* writers[TRACK_COUNT];
    soxr_t resampler;
    GError* error;
    float taken[BATCH * MAX_WIDTH];
    float resampled[BATCH * MAX_WIDTH];
    float track[BATCH * TACET_MAX_CHANNELS];
};

static bool open_tracks(Recorder* self) {
    const Recording* recording = &self->recording;
    const unsigned width = (unsigned)self->ring->width;
    const unsigned rate_hz = recording->rate_hz ? recording->rate_hz : self->ring_rate_hz;
    if (rate_hz != self->ring_rate_hz) {
        soxr_error_t problem = NULL;
        self->resampler =
            soxr_create(self->ring_rate_hz, rate_hz, width, &problem, NULL, NULL, NULL);
        if (problem) {
            return audio_fail(&self->error, "the resampler", "%s", problem);
        }
    }
    for (Track track = 0; track < TRACK_COUNT && !self->error; ++track) {
        const char* path = recording->paths[track];
        if (path) {
            const AudioFormat format = {(int)rate_hz, width / TRACK_COUNT,
                                        recording_type(recording, path), AUDIO_UNKNOWN_LENGTH};
            self->writers[track] =
                audio_writer_open(path, &format, recording->replace, &self->error);
        }
    }
    return !self->error;
}

/// A track that has failed is dropped as of its last checkpoint; the other is still finished.
static void drop_track(Recorder* self, Track track, GError* error) {
    audio_writer_free(g_steal_pointer(&self->writers[track]));
    if (self->error) {
        g_error_free(error);
    } else {
        self->error = error;
    }
}

static void each_track(Recorder* self, bool (*act)(AudioWriter*, GError**)) {
    for (Track track = 0; track < TRACK_COUNT; ++track) {
        GError* error = NULL;
        if (self->writers[track] && !act(self->writers[track], &error)) {
            drop_track(self, track, error);
        }
    }
}

static void write_tracks(Recorder* self, const float* frames, size_t count) {
    const size_t width = self->ring->width;
    const size_t channels = width / TRACK_COUNT;
    for (Track track = 0; track < TRACK_COUNT; ++track) {
        if (!self->writers[track]) {
            continue;
        }
        for (size_t index = 0; index < count * channels; ++index) {
            self->track[index] =
                frames[index / channels * width + track * channels + index % channels];
        }
        GError* error = NULL;
        if (!audio_writer_write_float(self->writers[track], self->track, count, &error)) {
            drop_track(self, track, error);
        }
    }
}

/// NULL `frames` drains the resampler.
static void resample(Recorder* self, const float* frames, size_t count) {
    size_t made = 0;
    do {
        size_t used = 0;
        const soxr_error_t problem =
            soxr_process(self->resampler, frames, count, &used, self->resampled, BATCH, &made);
        if (problem) {
            audio_fail(&self->error, "the resampler", "%s", problem);
            return;
        }
        write_tracks(self, self->resampled, made);
        frames = frames ? frames + used * self->ring->width : NULL;
        count -= used;
    } while (count > 0 || made == BATCH);
}

static void copy_ring(Recorder* self) {
    double checkpoint_at = 0;
    while (!self->error) {
        const bool is_last = self->should_finish;
        const uint64_t released = self->released;
        const size_t count =
            ring_pop(self->ring, self->taken, (size_t)MIN(released - self->ring->read, BATCH));
        (self->resampler ? resample : write_tracks)(self, self->taken, count);
        if (count > 0 && clock_seconds() >= checkpoint_at) {
            each_track(self, audio_writer_checkpoint);
            checkpoint_at = clock_seconds() + checkpoint_seconds;
        }
        if (count < BATCH) {
            if (is_last) {
                return;
            }
            g_usleep(REST_US);
        }
    }
}

static void* run(void* data) {
    Recorder* self = data;
    if (open_tracks(self)) {
        copy_ring(self);
        if (self->resampler) {
            resample(self, NULL, 0);
        }
        each_track(self, audio_writer_finish);
    }
    self->has_ended = true;
    eventfd_write(self->ended_descriptor, 1);
    return NULL;
}

Recorder* recorder_start(const Recording* recording, Ring* ring, unsigned rate_hz, GError** error) {
    const int descriptor = eventfd(0, EFD_CLOEXEC);
    if (descriptor < 0) {
        audio_fail(error, "the recorder", "%s", g_strerror(errno));
        return NULL;
    }
    Recorder* self = g_new0(Recorder, 1);
    self->recording = *recording;
    self->ring = ring;
    self->ring_rate_hz = rate_hz;
    self->ended_descriptor = descriptor;
    self->thread = g_thread_try_new("tacet-recorder", run, self, error);
    if (!self->thread) {
        close(descriptor);
        g_clear_pointer(&self, g_free);
    }
    return self;
}

void recorder_release(Recorder* self, uint64_t frames) {
    self->released = frames;
}

void recorder_finish(Recorder* self) {
    self->should_finish = true;
}

int recorder_descriptor(const Recorder* self) {
    return self->ended_descriptor;
}

bool recorder_has_ended(const Recorder* self) {
    return self->has_ended;
}

bool recorder_free(Recorder* self, GError** error) {
    g_thread_join(self->thread);
    for (Track track = 0; track < TRACK_COUNT; ++track) {
        audio_writer_free(self->writers[track]);
    }
    if (self->resampler) {
        soxr_delete(self->resampler);
    }
    close(self->ended_descriptor);
    const bool is_whole = !self->error;
    if (!is_whole) {
        g_propagate_error(error, self->error);
    }
    g_free(self);
    return is_whole;
}
