#include "reader.h"

#include "error.h"

struct AudioReader {
    char* path;
    SNDFILE* file;
    AudioFormat format;
};

AudioReader* audio_reader_open(const char* path, GError** error) {
    SF_INFO info = {0};
    SNDFILE* file = sf_open(path, SFM_READ, &info);
    if (file == NULL) {
        audio_fail(error, path, "%s", sf_strerror(NULL));
        return NULL;
    }
    AudioReader* self = g_new0(AudioReader, 1);
    self->path = g_strdup(path);
    self->file = file;
    self->format = (AudioFormat){.rate_hz = info.samplerate,
                                 .channels = (unsigned)info.channels,
                                 .type = info.format,
                                 .frames = info.seekable ? info.frames : AUDIO_UNKNOWN_LENGTH};
    return self;
}

const AudioFormat* audio_reader_format(const AudioReader* self) {
    return &self->format;
}

size_t audio_reader_read(AudioReader* self, double* frames, size_t count) {
    return (size_t)sf_readf_double(self->file, frames, (sf_count_t)count);
}

bool audio_reader_check(const AudioReader* self, GError** error) {
    return sf_error(self->file) == SF_ERR_NO_ERROR ||
           audio_fail(error, self->path, "%s", sf_strerror(self->file));
}

void audio_reader_free(AudioReader* self) {
    if (self != NULL) {
        sf_close(self->file);
        g_free(self->path);
        g_free(self);
    }
}
