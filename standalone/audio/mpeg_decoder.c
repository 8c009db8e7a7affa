// libmpg123 tells where in the file each frame lies, and so what is missing. libsndfile stops at
// the length that it estimates, and FFmpeg passes over destroyed frames without a trace.
#include "decoder.h"

#include "error.h"

#include <math.h>
#include <mpg123.h>

enum { MOST_FOREIGN_FRAMES = 20, MOST_FRAME_BYTES = 2881 };

typedef struct {
    mpg123_handle* codec;
    int64_t next_byte; ///< Where the next frame should start.
    int64_t frames;    ///< MPEG frames, and the bytes in them.
    int64_t bytes;
} Mpeg;

static mpg123_ssize_t read_bytes(void* decoder, void* bytes, size_t size) {
    return decoder_read_window(bytes, (sf_count_t)size, decoder);
}

static off_t seek(void* decoder, off_t offset, int whence) {
    return codec_seek(offset, whence, decoder);
}

/// Tells whether the bytes before `end` were sound. Files joined with cat have tags between them.
static bool has_lost_frames(Decoder* self, int64_t end) {
    const Mpeg* mpeg = self->state;
    const int64_t start = self->window_start + mpeg->next_byte;
    return mpeg->frames > 0 && (end - mpeg->next_byte) * 2 * mpeg->frames > mpeg->bytes &&
           !scan_has_tag(self->source, start);
}

static bool decode(Decoder* self) {
    Mpeg* mpeg = self->state;
    unsigned char* audio = NULL;
    size_t size = 0;
    struct mpg123_frameinfo info;
    for (unsigned foreign = 0;;) {
        const int result = mpg123_decode_frame(mpeg->codec, NULL, &audio, &size);
        if (result != MPG123_OK && result != MPG123_NEW_FORMAT) {
            // A recording of a broadcast ends in the middle of a frame.
            const bool is_cut = has_lost_frames(self, self->window.size - MOST_FRAME_BYTES);
            self->damage =
                is_cut && self->position != self->format.frames ? "damaged or truncated" : NULL;
            return false;
        }
        mpg123_info(mpeg->codec, &info);
        const unsigned channels = info.mode == MPG123_M_MONO ? 1 : 2;
        if (result == MPG123_OK && info.rate == self->format.rate_hz &&
            channels == self->format.channels) {
            break;
        }
        // Damage can look like a frame or two of another format.
        if (++foreign > MOST_FOREIGN_FRAMES) {
            self->damage = "its sample rate or channels change part-way";
            return false;
        }
    }
    const int64_t start = mpg123_framepos(mpeg->codec);
    int64_t gap = 0;
    if (has_lost_frames(self, start)) {
        gap = llround((double)(start - mpeg->next_byte) * (double)mpeg->frames /
                      (double)mpeg->bytes) *
              mpg123_spf(mpeg->codec);
        decoder_note_hole(self, gap);
    }
    mpeg->next_byte = start + info.framesize;
    mpeg->bytes += info.framesize;
    mpeg->frames++;
    const size_t count = size / sizeof(float);
    double* samples = decoder_new_block(self, gap, count / self->format.channels);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (double)((const float*)(void*)audio)[i];
    }
    return true;
}

static int64_t bit_rate(Decoder* self) {
    mpg123_handle* codec = ((Mpeg*)self->state)->codec;
    struct mpg123_frameinfo info;
    mpg123_info(codec, &info);
    const int64_t frames = self->format.frames > 0           ? self->format.frames
                           : mpg123_scan(codec) == MPG123_OK ? mpg123_length(codec)
                                                             : 0;
    const int64_t mean = frames > 0 ? 8 * self->window.size * self->format.rate_hz / frames : 0;
    // In a short file, the index and the encoder's padding make the mean too high.
    return info.vbr == MPG123_CBR && self->format.frames > 0 ? 1000LL * info.bitrate : mean;
}

static void free_state(void* mpeg) {
    mpg123_delete(((Mpeg*)mpeg)->codec);
    g_free(mpeg);
}

bool mpeg_open(Decoder* self, GError** error) {
    static const int layers[] = {0, SF_FORMAT_MPEG_LAYER_I, SF_FORMAT_MPEG_LAYER_II,
                                 SF_FORMAT_MPEG_LAYER_III};
    Mpeg* mpeg = self->state = g_new0(Mpeg, 1);
    mpg123_handle* codec = mpeg->codec = mpg123_new(NULL, NULL);
    self->free_state = free_state;
    self->decode = decode;
    self->bit_rate = bit_rate;
    mpg123_param(codec, MPG123_FLAGS,
                 MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0.0);
    mpg123_param(codec, MPG123_RESYNC_LIMIT, 1 << 20, 0.0);
    mpg123_replace_reader_handle(codec, read_bytes, seek, NULL);
    long rate_hz = 0;
    int channels = 0;
    int encoding = 0;
    struct mpg123_frameinfo frame;
    if (mpg123_open_handle(codec, self) != MPG123_OK ||
        mpg123_getformat(codec, &rate_hz, &channels, &encoding) != MPG123_OK ||
        mpg123_info(codec, &frame) != MPG123_OK) {
        return audio_fail(error, self->name, "no MPEG audio in it");
    }
    mpg123_param(codec, MPG123_RESYNC_LIMIT, -1, 0.0);
    long delay = -1;
    mpg123_getstate(codec, MPG123_ENC_DELAY, &delay, NULL);
    self->format = (AudioFormat){.rate_hz = (int)rate_hz,
                                 .channels = (unsigned)channels,
                                 .type = SF_FORMAT_MPEG | layers[frame.layer],
                                 .frames = delay < 0 ? AUDIO_UNKNOWN_LENGTH : mpg123_length(codec),
                                 .may_be_longer = true}; // As when files were joined end to end.
    return true;
}
