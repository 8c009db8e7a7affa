#include "clip.h"

#include "error.h"
#include "reader.h"

#include <math.h>
#include <soxr.h>

enum { BLOCK_FRAMES = 4096, MOST_UPSAMPLING = 192 };

/// Averages each run of `group` samples into one.
static void mix_down(const double* in, size_t group, float* out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double sum = 0.0;
        for (size_t member = 0; member < group; member++) {
            sum += in[i * group + member];
        }
        const float mean = (float)(sum / (double)group);
        out[i] = isfinite(mean) ? mean : 0.0F;
    }
}

static void read_all(AudioClip* self, AudioReader* reader) {
    const size_t channels = audio_reader_format(reader)->channels;
    g_autofree double* block = g_new(double, BLOCK_FRAMES* channels);
    size_t capacity = 0;
    size_t count = 0;
    while ((count = audio_reader_read(reader, block, BLOCK_FRAMES)) > 0) {
        if (self->frames + count > capacity) {
            capacity = 2 * capacity + BLOCK_FRAMES;
            self->samples = g_renew(float, self->samples, capacity * self->channels);
        }
        mix_down(block, channels / self->channels, self->samples + self->frames * self->channels,
                 count * self->channels);
        self->frames += count;
    }
    self->samples = g_renew(float, self->samples, self->frames * self->channels);
}

static bool resample(AudioClip* self, const char* path, GError** error) {
    const double ratio = (double)self->rate_hz / self->source_rate_hz;
    if (ratio > MOST_UPSAMPLING) {
        return audio_fail(error, path, "its sample rate, %d Hz, is too low", self->source_rate_hz);
    }
    const size_t capacity = (size_t)ceil((double)self->frames * ratio);
    g_autofree float* source = self->samples;
    self->samples = g_new(float, capacity * self->channels);
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
    const soxr_runtime_spec_t one_thread = soxr_runtime_spec(1);
    soxr_error_t failure =
        soxr_oneshot(self->source_rate_hz, self->rate_hz, self->channels, source, self->frames,
                     NULL, self->samples, capacity, &self->frames, NULL, &quality, &one_thread);
    return failure == NULL || audio_fail(error, path, "%s", failure);
}

AudioClip* audio_clip_load(const char* path, int rate_hz, bool mono, GError** error) {
    g_autoptr(AudioReader) reader = audio_reader_open(path, error);
    if (reader == NULL) {
        return NULL;
    }
    const AudioFormat* format = audio_reader_format(reader);
    AudioClip* self = g_new0(AudioClip, 1);
    self->channels = mono ? 1 : format->channels;
    self->source_rate_hz = format->rate_hz;
    self->rate_hz = rate_hz > 0 ? rate_hz : format->rate_hz;
    read_all(self, reader);
    const bool is_ready = self->rate_hz == self->source_rate_hz || self->frames == 0;
    if (!audio_reader_check(reader, error) || !(is_ready || resample(self, path, error))) {
        audio_clip_free(self);
        return NULL;
    }
    self->source_rate_hz =
        format->recorded_rate_hz > 0 ? format->recorded_rate_hz : format->rate_hz;
    return self;
}

void audio_clip_free(AudioClip* self) {
    if (self != NULL) {
        g_free(self->samples);
        g_free(self);
    }
}
