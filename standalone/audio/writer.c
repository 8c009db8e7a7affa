#include "writer.h"

#include "error.h"
#include "sink.h"

#include <math.h>

enum { BATCH_SAMPLES = 8192 };

struct AudioWriter {
    char* path;
    AudioFormat format;
    Sink* sink;
    SNDFILE* file;
    uint64_t clipped;
};

static sf_count_t io_size(void* sink) {
    return sink_size(sink);
}

static sf_count_t io_tell(void* sink) {
    return sink_position(sink);
}

static sf_count_t io_seek(sf_count_t offset, int whence, void* sink) {
    const sf_count_t base = whence == SEEK_CUR ? io_tell(sink) : io_size(sink);
    sink_seek(sink, whence == SEEK_SET ? offset : base + offset);
    return io_tell(sink);
}

static sf_count_t io_write(const void* bytes, sf_count_t size, void* sink) {
    sink_write(sink, bytes, (size_t)size);
    return size;
}

AudioWriter* audio_writer_open(const char* path, const AudioFormat* format, bool replace,
                               GError** error) {
    g_autoptr(AudioWriter) self = g_new0(AudioWriter, 1);
    self->path = g_strdup(path);
    self->format = *format;
    self->sink = sink_open(path, replace, error);
    if (self->sink == NULL) {
        return NULL;
    }
    SF_VIRTUAL_IO io = {
        .get_filelen = io_size, .seek = io_seek, .write = io_write, .tell = io_tell};
    SF_INFO info = {
        .samplerate = format->rate_hz, .channels = (int)format->channels, .format = format->type};
    self->file = sf_open_virtual(&io, SFM_WRITE, &info, self->sink);
    if (self->file == NULL) {
        audio_fail(error, path, "%s", sf_strerror(NULL));
        return NULL;
    }
    sf_command(self->file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    return g_steal_pointer(&self);
}

static void write_batch(AudioWriter* self, const double* samples, size_t count) {
    const int bits = (int)audio_integer_bits(self->format.type);
    if (bits == 0) {
        sf_write_double(self->file, samples, (sf_count_t)count);
        return;
    }
    int integers[BATCH_SAMPLES];
    const double scale = ldexp(1.0, bits - 1);
    const double justify = ldexp(1.0, 32 - bits);
    for (size_t i = 0; i < count; i++) {
        const double rounded = rint(samples[i] * scale);
        const double held = fmin(fmax(rounded, -scale), scale - 1.0);
        self->clipped += held != rounded;
        integers[i] = (int)(held * justify);
    }
    sf_write_int(self->file, integers, (sf_count_t)count);
}

bool audio_writer_write(AudioWriter* self, const double* frames, size_t count, GError** error) {
    const size_t channels = self->format.channels;
    const size_t batch = BATCH_SAMPLES / channels;
    for (size_t done = 0; done < count; done += batch) {
        write_batch(self, frames + done * channels, MIN(batch, count - done) * channels);
    }
    return sink_check(self->sink, error);
}

bool audio_writer_write_float(AudioWriter* self, const float* frames, size_t count,
                              GError** error) {
    const size_t samples = count * self->format.channels;
    g_autofree double* wide = g_new(double, samples);
    for (size_t i = 0; i < samples; i++) {
        wide[i] = (double)frames[i];
    }
    return audio_writer_write(self, wide, count, error);
}

uint64_t audio_writer_clipped(const AudioWriter* self) {
    return self->clipped;
}

bool audio_writer_finish(AudioWriter* self, GError** error) {
    sf_close(g_steal_pointer(&self->file));
    return sink_commit(self->sink, error);
}

void audio_writer_free(AudioWriter* self) {
    if (self == NULL) {
        return;
    }
    if (self->file != NULL) {
        sf_close(self->file);
    }
    sink_free(self->sink);
    g_free(self->path);
    g_free(self);
}
