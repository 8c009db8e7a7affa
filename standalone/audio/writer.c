#include "writer.h"

#include "envelope.h"
#include "error.h"

#include <math.h>
#include <string.h>

enum { BATCH_SAMPLES = 4096 };

/// From 0, the best, to 1, the smallest. About 190 kbit/s for stereo Vorbis and MP3.
#define LOSSY_COMPRESSION 0.25

struct AudioWriter {
    AudioFormat format;
    Sink* own_sink;
    Metadata* own_metadata;
    Envelope envelope;
    SNDFILE* encoder;
    int bits; ///< Of an integer sample; 0 for floating point.
    int64_t frames;
    uint64_t clipped;
};

AudioWriter* audio_writer_new(Sink* sink, const AudioFormat* format, const Metadata* metadata,
                              GError** error) {
    g_autoptr(AudioWriter) self = g_new0(AudioWriter, 1);
    self->format = *format;
    self->bits = (int)audio_integer_bits(format->type);
    self->encoder = envelope_open(&self->envelope, sink, format, metadata, error);
    if (self->encoder == NULL) {
        return NULL;
    }
    if (audio_is_lossy(format->type)) {
        double level = LOSSY_COMPRESSION;
        sf_command(self->encoder, SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
    }
    return g_steal_pointer(&self);
}

AudioWriter* audio_writer_open(const char* path, const AudioFormat* format, bool replace,
                               GError** error) {
    g_autoptr(Metadata) none = metadata_new(family_of_type(format->type));
    g_autoptr(Sink) sink = sink_open(path, replace, error);
    AudioWriter* self = sink != NULL ? audio_writer_new(sink, format, none, error) : NULL;
    if (self != NULL) {
        self->own_sink = g_steal_pointer(&sink);
        self->own_metadata = g_steal_pointer(&none);
    }
    return self;
}

/// Adding this leaves the nearest integer, ties to even, in the low bits of a double. Unlike rint()
/// and a cast, that needs no more than SSE2 to be vectorised.
#define ROUNDER 0x1.8p52

/// Rounds samples to `bits`, and returns whether any might be out of range or not a number.
static bool round_samples(const double* samples, size_t count, int bits, int32_t* out) {
    const double scale = ldexp(1.0, bits - 1);
    const uint64_t half_range = (uint64_t)scale;
    uint64_t zero = 0;
    memcpy(&zero, &(double){ROUNDER}, sizeof zero);
    uint64_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        const double shifted = samples[i] * scale + ROUNDER;
        uint64_t pattern = 0;
        memcpy(&pattern, &shifted, sizeof pattern);
        all_bits |= pattern - zero + half_range;
        out[i] = (int32_t)((uint32_t)pattern << (unsigned)(32 - bits));
    }
    return all_bits >= 2 * half_range;
}

/// Gives integers with their top bit at bit 31, and returns how many were clipped.
static size_t quantise(const double* samples, size_t count, int bits, int32_t* out) {
    if (!round_samples(samples, count, bits, out)) {
        return 0;
    }
    const double scale = ldexp(1.0, bits - 1);
    size_t clipped = 0;
    for (size_t i = 0; i < count; i++) {
        const double rounded = isnan(samples[i]) ? 0.0 : rint(samples[i] * scale);
        const double held = CLAMP(rounded, -scale, scale - 1.0);
        clipped += held != rounded;
        out[i] = (int32_t)(held * (0x1p31 / scale));
    }
    return clipped;
}

static sf_count_t encode_integers(AudioWriter* self, const double* samples, size_t count) {
    int32_t wide[BATCH_SAMPLES];
    self->clipped += quantise(samples, count, self->bits, wide);
    if (self->bits > 16) {
        return sf_write_int(self->encoder, wide, (sf_count_t)count);
    }
    short narrow[BATCH_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        narrow[i] = (short)(wide[i] >> 16);
    }
    return sf_write_short(self->encoder, narrow, (sf_count_t)count);
}

static sf_count_t encode(AudioWriter* self, const double* samples, size_t count) {
    if (self->bits > 0) {
        return encode_integers(self, samples, count);
    }
    if (!audio_is_lossy(self->format.type)) {
        return sf_write_double(self->encoder, samples, (sf_count_t)count);
    }
    // Lossy encoders abort on wild values.
    double tamed[BATCH_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        tamed[i] = fmin(fmax(samples[i], -1.0), 1.0);
        self->clipped += tamed[i] != samples[i];
    }
    if (family_of_type(self->format.type) == FAMILY_OGG) {
        ogg_from_wav_order(tamed, count / self->format.channels, self->format.channels);
    }
    return sf_write_double(self->encoder, tamed, (sf_count_t)count);
}

bool audio_writer_write(AudioWriter* self, const double* frames, size_t count, GError** error) {
    const size_t channels = self->format.channels;
    const size_t batch = BATCH_SAMPLES / channels;
    for (size_t done = 0; done < count; done += batch) {
        const size_t samples = MIN(batch, count - done) * channels;
        if (encode(self, frames + done * channels, samples) != (sf_count_t)samples) {
            return audio_fail(error, sink_name(self->envelope.sink), "%s",
                              sf_strerror(self->encoder));
        }
    }
    self->frames += (int64_t)count;
    return sink_check(self->envelope.sink, error);
}

bool audio_writer_write_float(AudioWriter* self, const float* frames, size_t count,
                              GError** error) {
    const size_t channels = self->format.channels;
    const size_t batch = BATCH_SAMPLES / channels;
    double wide[BATCH_SAMPLES];
    bool is_well = true;
    for (size_t done = 0; done < count && is_well; done += batch) {
        const size_t length = MIN(batch, count - done);
        for (size_t i = 0; i < length * channels; i++) {
            wide[i] = (double)frames[done * channels + i];
        }
        is_well = audio_writer_write(self, wide, length, error);
    }
    return is_well;
}

bool audio_writer_checkpoint(AudioWriter* self, GError** error) {
    return envelope_update(&self->envelope, self->encoder, self->frames, error) &&
           sink_publish(self->envelope.sink, error);
}

uint64_t audio_writer_clipped(const AudioWriter* self) {
    return self->clipped;
}

bool audio_writer_finish(AudioWriter* self, GError** error) {
    Sink* sink = self->envelope.sink;
    const int failure = sf_close(g_steal_pointer(&self->encoder));
    if (failure != SF_ERR_NO_ERROR) {
        return audio_fail(error, sink_name(sink), "%s", sf_error_number(failure));
    }
    return envelope_seal(&self->envelope, self->frames, error) &&
           (self->own_sink != NULL ? sink_commit(sink, error) : sink_check(sink, error));
}

void audio_writer_free(AudioWriter* self) {
    if (self != NULL) {
        g_clear_pointer(&self->encoder, sf_close);
        envelope_clear(&self->envelope);
        sink_free(self->own_sink);
        metadata_free(self->own_metadata);
        g_free(self);
    }
}
