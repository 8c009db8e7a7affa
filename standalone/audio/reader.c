#include "reader.h"

#include "decoder.h"
#include "error.h"
#include "inputs.h"
#include "wav.h"

#include <inttypes.h>

struct AudioReader {
    char* name;
    unsigned track;
    Source source;
    Scan scan;
    Decoder decoder;
    int64_t frames_read;
    bool has_ended;
};

static bool open_decoder(AudioReader* self, GError** error) {
    Scan* scan = &self->scan;
    const Family family = scan->metadata->family;
    const bool wraps_mpeg = family == FAMILY_RIFF && wav_format(scan->metadata).is_mpeg;
    Decoder* decoder = &self->decoder;
    *decoder =
        (Decoder){.window.size = wraps_mpeg ? scan->audio_bytes : MAX(scan->end - scan->start, 0),
                  .window_start = wraps_mpeg ? scan->audio_start : scan->start,
                  .source = &self->source,
                  .scan = scan,
                  .name = self->name,
                  .read = decoder_read_blocks,
                  .block = g_array_new(FALSE, FALSE, sizeof(double)),
                  .holes = g_array_new(FALSE, FALSE, sizeof(Hole))};
    if (family == FAMILY_MEDIA || family == FAMILY_OGG) {
        return media_open(decoder, self->track, error);
    }
    if (self->track > 0) {
        return audio_fail(error, self->name, "it has no sound track %u", self->track + 1);
    }
    if (family == FAMILY_MPEG || wraps_mpeg) {
        return mpeg_open(decoder, error);
    }
    return family == FAMILY_FLAC ? flac_open(decoder, error) : pcm_open(decoder, error);
}

static void close_decoder(Decoder* decoder) {
    if (decoder->state != NULL) {
        decoder->free_state(decoder->state);
    }
    g_clear_pointer(&decoder->block, g_array_unref);
    g_clear_pointer(&decoder->holes, g_array_unref);
}

static bool scan(AudioReader* self, bool may_stream, GError** error) {
    self->scan = scan_source(&self->source, self->name);
    const bool can_stream = scan_is_plain_wav(&self->scan) && !self->scan.has_tail;
    if (source_is_pipe(&self->source) && !(may_stream && can_stream)) {
        if (!source_spool(&self->source)) {
            return audio_fail(error, self->name, "cannot copy it to %s: %s", g_get_tmp_dir(),
                              g_strerror(self->source.failure));
        }
        metadata_free(self->scan.metadata);
        self->scan = scan_source(&self->source, self->name);
    }
    return audio_reader_check(self, error);
}

static bool check_structure(const AudioReader* self, GError** error) {
    const char* flaw =
        family_is_wav(self->scan.metadata->family) ? wav_format(self->scan.metadata).flaw : NULL;
    if (self->source.size == 0) {
        flaw = "it is empty";
    } else if (self->scan.is_oversized) {
        flaw = "its metadata passes the limit of 256 MiB or 100,000 chunks";
    }
    return flaw == NULL || audio_fail(error, self->name, "%s", flaw);
}

/// Takes the reader, whose source is open.
static AudioReader* start(AudioReader* self, bool may_stream, GError** error) {
    if (audio_reader_check(self, error) && scan(self, may_stream, error) &&
        check_structure(self, error) && open_decoder(self, error)) {
        return self;
    }
    audio_reader_free(self);
    return NULL;
}

AudioReader* audio_reader_open_track(const char* path, unsigned track, bool rewinds,
                                     GError** error) {
    AudioReader* self = g_new0(AudioReader, 1);
    self->name = g_strdup(g_str_equal(path, "-") ? "standard input" : path);
    self->track = track;
    source_open(&self->source, path);
    self = start(self, !rewinds, error);
    inputs_add(self != NULL ? path : NULL);
    return self;
}

AudioReader* audio_reader_open(const char* path, GError** error) {
    return audio_reader_open_track(path, 0, false, error);
}

AudioReader* audio_reader_open_another(const AudioReader* first, unsigned track, GError** error) {
    AudioReader* self = g_new0(AudioReader, 1);
    self->name = g_strdup(first->name);
    self->track = track;
    self->source = source_duplicate(&first->source);
    return start(self, false, error);
}

bool audio_reader_is_pipe(const AudioReader* self) {
    return source_is_pipe(&self->source);
}

unsigned audio_reader_track(const AudioReader* self) {
    return self->track;
}

unsigned audio_reader_tracks(const AudioReader* self) {
    return self->decoder.media != NULL ? media_reader_info(self->decoder.media)->tracks : 1;
}

int64_t audio_reader_bit_rate(AudioReader* self) {
    return self->decoder.bit_rate != NULL ? self->decoder.bit_rate(&self->decoder) : 0;
}

const MediaReader* audio_reader_movie(const AudioReader* self) {
    return self->scan.metadata->family == FAMILY_MEDIA ? self->decoder.media : NULL;
}

const AudioFormat* audio_reader_format(const AudioReader* self) {
    return &self->decoder.format;
}

const Metadata* audio_reader_metadata(const AudioReader* self) {
    return self->scan.metadata;
}

/// A program that guessed its length too low must not be cut off unnoticed.
static void drain_pipe(AudioReader* self) {
    const Decoder* decoder = &self->decoder;
    uint8_t rest[8192];
    int64_t position = decoder->window_start + decoder->window.position;
    for (size_t count = 0; (count = source_read(&self->source, position, rest, sizeof rest)) > 0;) {
        position += (int64_t)count;
        self->scan.stray_bytes = position - decoder->window_start - decoder->window.size - 1;
    }
}

size_t audio_reader_read(AudioReader* self, double* frames, size_t count) {
    Decoder* decoder = &self->decoder;
    size_t done = 0;
    while (done < count && !self->has_ended) {
        const size_t got =
            decoder->read(decoder, frames + done * decoder->format.channels, count - done);
        done += got;
        self->frames_read += (int64_t)got;
        self->has_ended = got == 0;
        if (self->has_ended && source_is_pipe(&self->source)) {
            drain_pipe(self);
        }
    }
    return done;
}

void audio_reader_skip_to(AudioReader* self, int64_t frame) {
    Decoder* decoder = &self->decoder;
    if (decoder->seek != NULL && frame < decoder->format.frames && decoder->seek(decoder, frame)) {
        self->frames_read = frame;
    }
    double samples[8192];
    const int64_t most = (int64_t)(G_N_ELEMENTS(samples) / decoder->format.channels);
    while (self->frames_read < frame && !self->has_ended) {
        audio_reader_read(self, samples, (size_t)MIN(frame - self->frames_read, most));
    }
}

bool audio_reader_rewind(AudioReader* self, GError** error) {
    close_decoder(&self->decoder);
    self->frames_read = 0;
    self->has_ended = !open_decoder(self, error);
    return !self->has_ended;
}

double audio_reader_progress(const AudioReader* self) {
    const Decoder* decoder = &self->decoder;
    if (decoder->format.frames > 0) {
        return MIN((double)self->frames_read / (double)decoder->format.frames, 1.0);
    }
    return source_is_pipe(&self->source)
               ? 0.0
               : (double)decoder->window.position / (double)self->source.size;
}

bool audio_reader_check(const AudioReader* self, GError** error) {
    return self->source.failure == 0 || audio_fail_errno(error, self->name, self->source.failure);
}

static void describe_holes(const Decoder* decoder, GString* text) {
    enum { MOST_NAMED = 10 };
    const double rate_hz = decoder->format.rate_hz;
    for (size_t i = 0; i < MIN(decoder->holes->len, MOST_NAMED); i++) {
        const Hole* hole = &g_array_index(decoder->holes, Hole, i);
        g_string_append_printf(text, "%s %s %.3f", i == 0 ? "damaged" : ",",
                               hole->end > hole->start ? "from" : "at",
                               (double)hole->start / rate_hz);
        if (hole->end > hole->start) {
            g_string_append_printf(text, " to %.3f", (double)hole->end / rate_hz);
        }
        g_string_append(text, " s");
    }
    if (decoder->holes->len > MOST_NAMED) {
        g_string_append_printf(text, " and in %u more places", decoder->holes->len - MOST_NAMED);
    }
}

char* audio_reader_damage(const AudioReader* self) {
    const Scan* scan = &self->scan;
    const Decoder* decoder = &self->decoder;
    const bool is_short = self->has_ended && decoder->media == NULL && decoder->holes->len == 0 &&
                          self->frames_read < decoder->format.frames;
    const char* ending = decoder->damage;
    g_autofree char* stray = g_strdup_printf(
        "%" PRId64 " bytes past the end that its header gives cannot be told from sound",
        scan->stray_bytes);
    if (scan->is_truncated || (is_short && source_is_pipe(&self->source))) {
        ending = "truncated";
    } else if (scan->is_joined) {
        ending = "several files are joined in it, and only the first is read";
    } else if (scan->stray_bytes > 0) {
        ending = stray;
    } else if (is_short && ending == NULL) {
        ending = "damaged or truncated";
    }
    GString* text = g_string_new(NULL);
    describe_holes(decoder, text);
    if (ending != NULL) {
        g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", ending);
    }
    return g_string_free(text, text->len == 0);
}

bool audio_reader_was_unfinished(const AudioReader* self) {
    return self->scan.is_unfinished && self->decoder.format.frames > 0;
}

void audio_reader_free(AudioReader* self) {
    if (self != NULL) {
        close_decoder(&self->decoder);
        metadata_free(self->scan.metadata);
        source_close(&self->source);
        g_free(self->name);
        g_free(self);
    }
}
