#include "reader.h"

#include "codec.h"
#include "error.h"
#include "inputs.h"
#include "mpeg.h"
#include "ogg.h"
#include "wav.h"

#include <unistd.h>

enum { BATCH_SAMPLES = 8192 };

struct AudioReader {
    CodecFile window; ///< The part of the source that libsndfile sees.
    int64_t window_start;
    char* name;
    Source source;
    Survey survey;
    AudioFormat format;
    SNDFILE* decoder; ///< One of these two is open.
    MpegDecoder* mpeg;
    int64_t frames_read;
    bool has_ended;
    const char* damage;
};

static sf_count_t read_window(void* bytes, sf_count_t size, void* reader) {
    AudioReader* self = reader;
    const int64_t wanted = MIN(size, self->window.size - self->window.position);
    if (wanted <= 0) {
        return 0;
    }
    const int64_t count = (int64_t)source_read(
        &self->source, self->window_start + self->window.position, bytes, (size_t)wanted);
    const bool is_caf_size =
        self->survey.metadata->family == FAMILY_CAF && count == 8 &&
        self->window_start + self->window.position + count == self->survey.audio_start;
    if (is_caf_size) {
        // libsndfile refuses a CAF that is truncated or was piped, unless it sees the true size.
        store_number(bytes, (uint64_t)self->survey.audio_bytes, 8, BIG_END);
    }
    self->window.position += count;
    return count;
}

static bool is_plain_wav(const Survey* survey) {
    return family_is_wav(survey->metadata->family) && survey->audio_start != 0 &&
           wav_format(survey->metadata).encoding != 0;
}

static int wav_container(const Survey* survey, const WavFormat* wav) {
    if (survey->metadata->family != FAMILY_RIFF) {
        return survey->metadata->family == FAMILY_W64 ? SF_FORMAT_W64
                                                      : SF_FORMAT_WAV | SF_ENDIAN_BIG;
    }
    if (survey->is_rf64) {
        return SF_FORMAT_RF64;
    }
    return wav->is_extensible ? SF_FORMAT_WAVEX : SF_FORMAT_WAV;
}

static bool open_plain_wav(AudioReader* self, GError** error) {
    const Survey* survey = &self->survey;
    const WavFormat wav = wav_format(survey->metadata);
    const int endian = survey->metadata->family == FAMILY_RIFX ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;

    SF_INFO info = {.samplerate = (int)wav.rate_hz,
                    .channels = (int)wav.channels,
                    .format = SF_FORMAT_RAW | wav.encoding | endian};
    if (!sf_format_check(&info)) {
        return audio_fail(error, self->name, "%u channels are too many", wav.channels);
    }
    self->window = (CodecFile){.size = MIN(survey->audio_bytes, INT64_MAX / 2)};
    self->window_start = survey->audio_start;
    source_stream(&self->source);
    self->decoder = codec_open_decoder(&self->window, read_window, &info, self->name, error);
    self->format = (AudioFormat){
        .rate_hz = (int)wav.rate_hz,
        .channels = wav.channels,
        .type = wav_container(survey, &wav) | wav.encoding,
        .frames = survey->audio_bytes == INT64_MAX ? AUDIO_UNKNOWN_LENGTH : info.frames,
        .valid_bits = wav.valid_bits < 8 * audio_sample_bytes(wav.encoding) ? wav.valid_bits : 0};
    return self->decoder != NULL;
}

static bool open_other(AudioReader* self, GError** error) {
    SF_INFO info = {0};
    self->window = (CodecFile){.size = MAX(self->survey.end - self->survey.start, 0)};
    self->window_start = self->survey.start;
    self->decoder = codec_open_decoder(&self->window, read_window, &info, self->name, error);
    self->format =
        (AudioFormat){.rate_hz = info.samplerate,
                      .channels = (unsigned)info.channels,
                      .type = info.format,
                      .frames = info.frames == SF_COUNT_MAX ? AUDIO_UNKNOWN_LENGTH : info.frames};
    return self->decoder != NULL;
}

static bool open_decoder(AudioReader* self, GError** error) {
    const Family family = self->survey.metadata->family;
    const bool is_named_mpeg = family_of_type(audio_container_of_name(self->name)) == FAMILY_MPEG;
    const bool wraps_mpeg = family == FAMILY_RIFF && wav_format(self->survey.metadata).is_mpeg;
    if (family == FAMILY_MPEG || wraps_mpeg || (family == FAMILY_OTHER && is_named_mpeg)) {
        self->mpeg = mpeg_open(&self->source, self->survey.audio_start, &self->format);
        return self->mpeg != NULL || audio_fail(error, self->name, "no MPEG audio in it");
    }
    return is_plain_wav(&self->survey) ? open_plain_wav(self, error) : open_other(self, error);
}

static void close_decoder(AudioReader* self) {
    g_clear_pointer(&self->decoder, sf_close);
    g_clear_pointer(&self->mpeg, mpeg_free);
}

static bool survey(AudioReader* self, bool may_stream, GError** error) {
    self->survey = survey_source(&self->source);
    const bool can_stream = is_plain_wav(&self->survey) && !self->survey.has_tail;
    if (source_is_pipe(&self->source) && !(may_stream && can_stream)) {
        if (!source_spool(&self->source)) {
            return audio_fail(error, self->name, "cannot copy it to %s: %s", g_get_tmp_dir(),
                              g_strerror(self->source.failure));
        }
        metadata_free(self->survey.metadata);
        self->survey = survey_source(&self->source);
    }
    return audio_reader_check(self, error);
}

static bool check_structure(const AudioReader* self, GError** error) {
    const char* flaw = family_is_wav(self->survey.metadata->family)
                           ? wav_format(self->survey.metadata).flaw
                           : NULL;
    if (self->source.size == 0) {
        flaw = "it is empty";
    } else if (self->survey.is_oversized) {
        flaw = "its metadata passes the limit of 256 MiB or 100,000 chunks";
    }
    return flaw == NULL || audio_fail(error, self->name, "%s", flaw);
}

static AudioReader* open_reader(const char* path, bool may_stream, GError** error) {
    g_autoptr(AudioReader) self = g_new0(AudioReader, 1);
    self->name = g_strdup(g_str_equal(path, "-") ? "standard input" : path);
    source_open(&self->source, path);
    if (!audio_reader_check(self, error) || !survey(self, may_stream, error) ||
        !check_structure(self, error) || !open_decoder(self, error)) {
        return NULL;
    }
    inputs_add(path);
    if (self->survey.is_truncated) {
        self->damage = "truncated";
    } else if (self->survey.is_chained) {
        self->damage = "only the first of its Ogg streams can be read";
    }
    return g_steal_pointer(&self);
}

AudioReader* audio_reader_open(const char* path, GError** error) {
    return open_reader(path, true, error);
}

AudioReader* audio_reader_open_rewindable(const char* path, GError** error) {
    return open_reader(path, false, error);
}

const AudioFormat* audio_reader_format(const AudioReader* self) {
    return &self->format;
}

const Metadata* audio_reader_metadata(const AudioReader* self) {
    return self->survey.metadata;
}

// libsndfile's own conversion of the commonest encoding is not vectorised.
static size_t decode_16_bits(AudioReader* self, double* frames, size_t count) {
    const size_t channels = self->format.channels;
    short batch[BATCH_SAMPLES];
    const sf_count_t wanted = (sf_count_t)MIN(count, BATCH_SAMPLES / channels);
    const size_t got = (size_t)sf_readf_short(self->decoder, batch, wanted);
    for (size_t i = 0; i < got * channels; i++) {
        frames[i] = batch[i] * 0x1p-15;
    }
    return got;
}

static size_t decode(AudioReader* self, double* frames, size_t count) {
    if (self->mpeg != NULL) {
        const size_t got = mpeg_read(self->mpeg, frames, count, &self->damage);
        self->has_ended = got < count;
        return got;
    }
    const size_t got = (self->format.type & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16
                           ? decode_16_bits(self, frames, count)
                           : (size_t)sf_readf_double(self->decoder, frames, (sf_count_t)count);
    if (sf_error(self->decoder) != SF_ERR_NO_ERROR && self->damage == NULL) {
        self->damage = "damaged";
    }
    if (family_of_type(self->format.type) == FAMILY_OGG) {
        ogg_to_wav_order(frames, got, self->format.channels);
    }
    self->has_ended = got == 0;
    return got;
}

static void finish_reading(AudioReader* self) {
    if (self->frames_read < self->format.frames && !self->survey.is_truncated) {
        self->damage = source_is_pipe(&self->source) ? "truncated" : "damaged or truncated";
    }
    // A program that guessed its length too low must not be cut off unnoticed.
    uint8_t rest[BATCH_SAMPLES];
    int64_t position = self->window_start + self->window.position;
    size_t count = 0;
    while (source_is_pipe(&self->source) &&
           (count = source_read(&self->source, position, rest, sizeof rest)) > 0) {
        position += (int64_t)count;
        self->survey.stray_bytes = position - self->window_start - self->window.size - 1;
    }
}

size_t audio_reader_read(AudioReader* self, double* frames, size_t count) {
    size_t done = 0;
    while (done < count && !self->has_ended) {
        const size_t got = decode(self, frames + done * self->format.channels, count - done);
        done += got;
        self->frames_read += (int64_t)got;
        if (self->has_ended) {
            finish_reading(self);
        }
    }
    return done;
}

bool audio_reader_rewind(AudioReader* self, GError** error) {
    close_decoder(self);
    self->frames_read = 0;
    self->has_ended = !open_decoder(self, error);
    return !self->has_ended;
}

double audio_reader_progress(const AudioReader* self) {
    if (self->format.frames > 0) {
        return MIN((double)self->frames_read / (double)self->format.frames, 1.0);
    }
    const int64_t position =
        self->mpeg != NULL ? lseek(self->source.descriptor, 0, SEEK_CUR) : self->window.position;
    return source_is_pipe(&self->source) ? 0.0 : (double)position / (double)self->source.size;
}

bool audio_reader_check(const AudioReader* self, GError** error) {
    return self->source.failure == 0 || audio_fail_errno(error, self->name, self->source.failure);
}

const char* audio_reader_damage(const AudioReader* self) {
    return self->damage;
}

void audio_reader_list_oddities(const AudioReader* self, GPtrArray* warnings) {
    if (self->survey.is_unfinished && self->format.frames > 0) {
        g_ptr_array_add(warnings,
                        g_strdup("its header has the wrong length, so the file's own is used"));
    }
    if (self->survey.stray_bytes > 0) {
        g_ptr_array_add(warnings,
                        g_strdup_printf("%" G_GINT64_FORMAT " bytes past the end that its "
                                        "header gives are left out",
                                        self->survey.stray_bytes));
    }
}

void audio_reader_free(AudioReader* self) {
    if (self != NULL) {
        close_decoder(self);
        metadata_free(self->survey.metadata);
        source_close(&self->source);
        g_free(self->name);
        g_free(self);
    }
}
