// libsndfile reads plain samples, and the simple codecs that are found in the same containers.
#include "decoder.h"

#include "error.h"
#include "wav.h"

#include <math.h>

enum { BATCH_SAMPLES = 8192 };

static int wav_container(const Scan* scan, const WavFormat* wav) {
    if (scan->metadata->family != FAMILY_RIFF) {
        return scan->metadata->family == FAMILY_W64 ? SF_FORMAT_W64 : SF_FORMAT_WAV | SF_ENDIAN_BIG;
    }
    if (scan->is_rf64) {
        return SF_FORMAT_RF64;
    }
    return wav->is_extensible ? SF_FORMAT_WAVEX : SF_FORMAT_WAV;
}

static bool open_plain_wav(Decoder* self, GError** error) {
    const Scan* scan = self->scan;
    const WavFormat wav = wav_format(scan->metadata);
    const int endian = scan->metadata->family == FAMILY_RIFX ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;

    SF_INFO info = {.samplerate = (int)wav.rate_hz,
                    .channels = (int)wav.channels,
                    .format = SF_FORMAT_RAW | wav.encoding | endian};
    if (!sf_format_check(&info)) {
        return audio_fail(error, self->name, "%u channels are too many", wav.channels);
    }
    self->window = (CodecFile){.size = MIN(scan->audio_bytes, INT64_MAX / 2)};
    self->window_start = scan->audio_start;
    source_stream(self->source);
    self->state = codec_open_decoder(&self->window, decoder_read_window, &info, self->name, error);
    self->format = (AudioFormat){
        .rate_hz = (int)wav.rate_hz,
        .channels = wav.channels,
        .type = wav_container(scan, &wav) | wav.encoding,
        .frames = scan->audio_bytes == INT64_MAX ? AUDIO_UNKNOWN_LENGTH : info.frames,
        .valid_bits = wav.valid_bits < 8 * audio_sample_bytes(wav.encoding) ? wav.valid_bits : 0};
    return self->state != NULL;
}

static bool open_other(Decoder* self, GError** error) {
    SF_INFO info = {0};
    self->window.position = 0;
    self->state = codec_open_decoder(&self->window, decoder_read_window, &info, self->name, error);
    self->format =
        (AudioFormat){.rate_hz = info.samplerate,
                      .channels = (unsigned)info.channels,
                      .type = info.format,
                      .frames = info.frames == SF_COUNT_MAX ? AUDIO_UNKNOWN_LENGTH : info.frames};
    return self->state != NULL;
}

// libsndfile's own conversion of the commonest encoding is not vectorised.
static size_t read_16_bits(Decoder* self, double* frames, size_t count) {
    const size_t channels = self->format.channels;
    short batch[BATCH_SAMPLES];
    const sf_count_t wanted = (sf_count_t)MIN(count, BATCH_SAMPLES / channels);
    const size_t got = (size_t)sf_readf_short(self->state, batch, wanted);
    for (size_t i = 0; i < got * channels; i++) {
        frames[i] = batch[i] * 0x1p-15;
    }
    return got;
}

static size_t read_frames(Decoder* self, double* frames, size_t count) {
    const size_t got = (self->format.type & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16
                           ? read_16_bits(self, frames, count)
                           : (size_t)sf_readf_double(self->state, frames, (sf_count_t)count);
    self->damage = sf_error(self->state) != SF_ERR_NO_ERROR ? "damaged" : self->damage;
    return got;
}

/// Returns the mean step between a channel's samples from a frame on, or NaN if there are none.
static double mean_step(Decoder* self, int64_t start, int64_t end) {
    double samples[BATCH_SAMPLES] = {0};
    const size_t channels = self->format.channels;
    const sf_count_t wanted = MIN(end - start, (int64_t)(BATCH_SAMPLES / channels));
    const size_t count = sf_seek(self->state, start, SEEK_SET) == start
                             ? (size_t)sf_readf_double(self->state, samples, wanted) * channels
                             : 0;
    double sum = 0.0;
    for (size_t i = channels; i < count; i++) {
        sum += fabs(samples[i] - samples[i - channels]);
    }
    return count > channels ? sum / (double)(count - channels) : (double)NAN;
}

/// Text, pictures and other data, read as samples, are a loud hiss, unlike the sound before them.
static bool tail_is_sound(Decoder* self) {
    const Scan* scan = self->scan;
    const int64_t end = self->format.frames;
    const int64_t start =
        end - llround((double)end * (double)scan->doubtful_bytes / (double)scan->audio_bytes);
    const double before =
        mean_step(self, MAX(start - BATCH_SAMPLES / self->format.channels, 0), start);
    return mean_step(self, start, end) < fmax(0.08, 1.5 * before);
}

static bool seek(Decoder* self, int64_t frame) {
    return sf_seek(self->state, frame, SEEK_SET) == frame;
}

static void free_state(void* file) {
    sf_close(file);
}

bool pcm_open(Decoder* self, GError** error) {
    Scan* scan = self->scan;
    self->free_state = free_state;
    self->read = read_frames;
    if (!(scan_is_plain_wav(scan) ? open_plain_wav : open_other)(self, error)) {
        return false;
    }
    self->seek =
        audio_sample_bytes(self->format.type) > 0 && !source_is_pipe(self->source) ? seek : NULL;
    if (scan->doubtful_bytes == 0) {
        return true;
    }
    scan->is_unfinished = tail_is_sound(self);
    scan->stray_bytes = scan->is_unfinished ? 0 : scan->doubtful_bytes;
    scan->audio_bytes -= scan->stray_bytes;
    self->window.size -= scan->stray_bytes;
    scan->end -= scan->stray_bytes;
    scan->doubtful_bytes = 0;
    g_clear_pointer(&self->state, sf_close);
    return pcm_open(self, error);
}
