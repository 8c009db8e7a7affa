#include "live/recorder.h"

#include "audio/error.h"
#include "audio/sink.h"
#include "audio/writer.h"
#include "cli/messages.h"
#include "live/clock.h"

#include <tacet/denoiser.h>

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

static bool is_stream(const char* path) {
    return g_str_equal(path, "-") ||
           (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

/// A name such as talk.wav promises a header.
static bool is_bare(const Recording* self, const char* path) {
    return self->is_headerless && path && audio_container_of_name(path) == 0;
}

/// Returns libsndfile's type for the path, or 0 if it is not one that a kill would leave playable.
static int type_of(const Recording* self, const char* path) {
    const int named = audio_container_of_name(path);
    const bool is_piped = named == 0 && is_stream(path);
    const int container = is_bare(self, path) ? SF_FORMAT_RAW | SF_ENDIAN_LITTLE
                          : is_piped          ? SF_FORMAT_WAV
                                              : named;
    const int usual = named == 0 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24;
    const bool is_fit = container != 0 && (container & SF_FORMAT_SUBMASK) == 0;
    return is_fit ? container | (self->encoding ? self->encoding : usual) : 0;
}

static int check_path(const Recording* self, const char* path) {
    if (g_str_equal(path, "-") && isatty(STDOUT_FILENO)) {
        return refuse_usage("standard output is a terminal; pipe the audio to a program");
    }
    const SF_INFO info = {
        .samplerate = TACET_MIN_RATE, .channels = 1, .format = type_of(self, path)};
    if (!sf_format_check(&info)) {
        return refuse_usage(
            "%s: record to .wav, .aiff, .caf or .w64, or to .flac as pcm16 or pcm24", path);
    }
    // Opening a named pipe would wait for its reader, and closing it would then end the stream.
    if (is_stream(path) && !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return EXIT_DONE;
    }
    if (!self->replace && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return fail("%s: exists; --force replaces it", path);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Sink) trial = sink_open(path, self->replace, &error);
    return trial ? EXIT_DONE : fail("%s", error->message);
}

int recording_check(const Recording* self) {
    if (self->is_headerless && !is_bare(self, self->paths[TRACK_CLEAN]) &&
        !is_bare(self, self->paths[TRACK_RAW])) {
        return refuse_usage("--headerless needs --record with - or a name such as talk.pcm");
    }
    if (self->paths[TRACK_CLEAN] && self->paths[TRACK_RAW]) {
        g_autofree char* clean = g_canonicalize_filename(self->paths[TRACK_CLEAN], NULL);
        g_autofree char* raw = g_canonicalize_filename(self->paths[TRACK_RAW], NULL);
        if (g_str_equal(clean, raw)) {
            return refuse_usage("--record and --record-raw need different files");
        }
    }
    int status = EXIT_DONE;
    for (Track track = 0; track < TRACK_COUNT && status == EXIT_DONE; ++track) {
        status = self->paths[track] ? check_path(self, self->paths[track]) : EXIT_DONE;
    }
    return status;
}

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
            const AudioFormat format = {(int)rate_hz, width / TRACK_COUNT, type_of(recording, path),
                                        AUDIO_UNKNOWN_LENGTH};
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
        soxr_process(self->resampler, frames, count, &used, self->resampled, BATCH, &made);
        write_tracks(self, self->resampled, made);
        frames = frames ? frames + used * self->ring->width : NULL;
        count -= used;
    } while (count > 0 || made == BATCH);
}

static void copy_ring(Recorder* self) {
    double checkpoint_at = 0;
    while (!self->error) {
        const bool is_last = self->should_finish;
        const size_t count = ring_pop(self->ring, self->taken, BATCH);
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

Recorder* recorder_start(const Recording* recording, Ring* ring, unsigned rate_hz) {
    Recorder* self = g_new0(Recorder, 1);
    self->recording = *recording;
    self->ring = ring;
    self->ring_rate_hz = rate_hz;
    self->ended_descriptor = eventfd(0, EFD_CLOEXEC);
    self->thread = g_thread_new("tacet-recorder", run, self);
    return self;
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
