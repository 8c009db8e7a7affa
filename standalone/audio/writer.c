#include "writer.h"

#include "container.h"
#include "error.h"
#include "metadata/tags.h"

#include <math.h>
#include <string.h>

enum { BATCH_SAMPLES = 4096 };

struct AudioWriter {
    AudioFormat* formats; ///< Of each track.
    Sink* own_sink;
    Metadata* own_metadata;
    ContainerWriter container;
    SNDFILE* encoder; ///< One of these two is open.
    MediaWriter* media;
    int64_t frames;
    uint64_t clipped;
};

static MediaTrack media_track(const AudioTrack* track, const Metadata* metadata) {
    const AudioFormat* format = &track->format;
    MediaSound sound = {.channel_mask = metadata->channel_mask,
                        .is_ambisonic = metadata->is_ambisonic};
    if (track->origin != NULL) {
        sound = media_reader_info(track->origin)->sound;
    }
    sound.codec = format->codec != NULL ? format->codec : audio_encoding_name(format->type);
    sound.rate_hz = format->rate_hz;
    sound.channels = format->channels;
    sound.is_lossy = audio_is_lossy(format->type);
    sound.bits = audio_integer_bits(format->type);
    return (MediaTrack){sound, track->bit_rate, track->source_bit_rate, track->origin};
}

static MediaWriter* open_media(const MediaOutput* output, const AudioPlan* plan, const char* name,
                               GError** error) {
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(MediaTrack));
    for (unsigned i = 0; i < plan->track_count; i++) {
        const MediaTrack track = media_track(&plan->tracks[i], plan->metadata);
        g_array_append_val(tracks, track);
    }
    g_autoptr(GPtrArray) tags = g_ptr_array_new();
    for (size_t i = 0; i < plan->metadata->chunks->len; i++) {
        const Chunk* chunk = metadata_chunk(plan->metadata, i);
        if (plan->metadata->family == FAMILY_MEDIA && chunk_is(chunk, CHUNK_ADDED_TAG)) {
            g_ptr_array_add(tags, (void*)g_bytes_get_data(chunk->body, NULL));
        }
    }
    const int type = plan->tracks->format.type;
    const bool is_layer_2 = type == (SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_II);
    const MediaPlan media = {is_layer_2 ? "mp2" : audio_container_name(type),
                             (void*)tracks->data,
                             tracks->len,
                             tags,
                             tag_is_stale,
                             plan->lost};
    MediaWriter* writer = media_writer_new(output, &media, error);
    g_prefix_error(writer == NULL ? error : NULL, "%s: ", name);
    return writer;
}

static void discard(void* file G_GNUC_UNUSED, int64_t position G_GNUC_UNUSED,
                    const void* bytes G_GNUC_UNUSED, size_t size G_GNUC_UNUSED) {}

bool audio_writer_try(const AudioPlan* plan, const char* name, GError** error) {
    if (!audio_needs_media(plan->tracks->format.type)) {
        return true;
    }
    MediaWriter* writer = open_media(&(MediaOutput){NULL, discard}, plan, name, error);
    media_writer_free(writer);
    return writer != NULL;
}

AudioWriter* audio_writer_new(Sink* sink, const AudioPlan* plan, GError** error) {
    g_autoptr(AudioWriter) self = g_new0(AudioWriter, 1);
    self->formats = g_new0(AudioFormat, plan->track_count + 1);
    for (unsigned i = 0; i < plan->track_count; i++) {
        self->formats[i] = plan->tracks[i].format;
    }
    AudioFormat format = *self->formats;
    format.frames = format.may_be_longer && family_is_wav(plan->metadata->family)
                        ? AUDIO_UNKNOWN_LENGTH
                        : format.frames;
    if (!container_open(&self->container, sink, &format, plan->metadata, error)) {
        return NULL;
    }
    if (audio_needs_media(format.type)) {
        self->media = open_media(&(MediaOutput){&self->container, container_write}, plan,
                                 sink_name(sink), error);
    } else {
        self->encoder = container_open_encoder(&self->container, error);
    }
    return self->media != NULL || self->encoder != NULL ? g_steal_pointer(&self) : NULL;
}

AudioWriter* audio_writer_open(const char* path, const AudioFormat* format, bool replace,
                               GError** error) {
    g_autoptr(Metadata) none = metadata_new(family_of_type(format->type));
    g_autoptr(Sink) sink = sink_open(path, replace, error);
    g_autoptr(GPtrArray) lost = g_ptr_array_new_with_free_func(g_free);
    const AudioPlan plan = {&(AudioTrack){*format}, 1, none, lost};
    AudioWriter* self = sink != NULL ? audio_writer_new(sink, &plan, error) : NULL;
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

static sf_count_t encode_integers(AudioWriter* self, int bits, const double* samples,
                                  size_t count) {
    int32_t wide[BATCH_SAMPLES];
    self->clipped += quantise(samples, count, bits, wide);
    if (bits > 16) {
        return sf_write_int(self->encoder, wide, (sf_count_t)count);
    }
    short narrow[BATCH_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        narrow[i] = (short)(wide[i] >> 16);
    }
    return sf_write_short(self->encoder, narrow, (sf_count_t)count);
}

static bool encode_media(AudioWriter* self, unsigned track, const double* samples, size_t count,
                         GError** error) {
    const AudioFormat* format = &self->formats[track];
    const int bits = (int)audio_integer_bits(format->type);
    double held[BATCH_SAMPLES];
    int32_t wide[BATCH_SAMPLES];
    self->clipped += bits > 0 ? quantise(samples, count, bits, wide) : 0;
    // Lossy encoders abort on wild values. They hold what a lossy decoder overshoots.
    const double most = audio_is_lossy(format->type) ? 2.0 : HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        held[i] = bits > 0 ? wide[i] * 0x1p-31 : fmin(fmax(samples[i], -most), most);
        self->clipped += fabs(samples[i]) > most && bits == 0;
    }
    const bool is_written =
        media_writer_write(self->media, track, held, count / format->channels, error);
    g_prefix_error(is_written ? NULL : error, "%s: ", sink_name(self->container.sink));
    return is_written;
}

static bool encode(AudioWriter* self, const double* samples, size_t count, GError** error) {
    const int bits = (int)audio_integer_bits(self->formats->type);
    const sf_count_t written = bits > 0
                                   ? encode_integers(self, bits, samples, count)
                                   : sf_write_double(self->encoder, samples, (sf_count_t)count);
    return written == (sf_count_t)count ||
           audio_fail(error, sink_name(self->container.sink), "%s", sf_strerror(self->encoder));
}

bool audio_writer_write_track(AudioWriter* self, unsigned track, const double* frames, size_t count,
                              GError** error) {
    const size_t channels = self->formats[track].channels;
    const size_t batch = BATCH_SAMPLES / channels;
    for (size_t done = 0; done < count; done += batch) {
        const double* samples = frames + done * channels;
        const size_t length = MIN(batch, count - done) * channels;
        if (self->media != NULL ? !encode_media(self, track, samples, length, error)
                                : !encode(self, samples, length, error)) {
            return false;
        }
    }
    self->frames += (int64_t)count;
    return sink_check(self->container.sink, error);
}

bool audio_writer_write(AudioWriter* self, const double* frames, size_t count, GError** error) {
    return audio_writer_write_track(self, 0, frames, count, error);
}

bool audio_writer_write_float(AudioWriter* self, const float* frames, size_t count,
                              GError** error) {
    const size_t channels = self->formats->channels;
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
    return container_update(&self->container, self->encoder, self->frames, error) &&
           sink_publish(self->container.sink, error);
}

uint64_t audio_writer_clipped(const AudioWriter* self) {
    return self->clipped;
}

bool audio_writer_finish(AudioWriter* self, GError** error) {
    Sink* sink = self->container.sink;
    if (self->media != NULL && !media_writer_finish(self->media, error)) {
        g_prefix_error(error, "%s: ", sink_name(sink));
        return false;
    }
    const int failure = self->encoder != NULL ? sf_close(g_steal_pointer(&self->encoder)) : 0;
    if (failure != SF_ERR_NO_ERROR) {
        return audio_fail(error, sink_name(sink), "%s", sf_error_number(failure));
    }
    return container_finish(&self->container, self->frames, error) &&
           (self->own_sink != NULL ? sink_commit(sink, error) : sink_check(sink, error));
}

void audio_writer_free(AudioWriter* self) {
    if (self != NULL) {
        g_clear_pointer(&self->encoder, sf_close);
        media_writer_free(self->media);
        g_free(self->formats);
        container_clear(&self->container);
        sink_free(self->own_sink);
        metadata_free(self->own_metadata);
        g_free(self);
    }
}
