#include "mpeg.h"

#include <mpg123.h>
#include <unistd.h>

enum { ID3_HEADER_BYTES = 10, ID3_HAS_FOOTER = 0x10, ID3_V1_BYTES = 128, APE_FOOTER_BYTES = 32 };
enum { BATCH_SAMPLES = 2304 };

bool mpeg_has_frame(Source* source) {
    uint8_t sync[2] = {0};
    source_read(source, 0, sync, sizeof sync);
    // AAC starts the same way, but with a layer of 0.
    return sync[0] == 0xFF && sync[1] >= 0xE0 && (sync[1] & 0x06U) != 0;
}

int64_t mpeg_take_id3(Survey* survey, Source* source, int64_t position) {
    uint8_t header[ID3_HEADER_BYTES] = {0};
    source_read(source, position, header, sizeof header);
    size_t size = 0;
    for (size_t i = 6; i < sizeof header; i++) {
        size = size << 7U | (header[i] & 0x7FU);
    }
    size += (header[5] & ID3_HAS_FOOTER) != 0 ? 2 * sizeof header : sizeof header;
    if (metadata_has_room(survey->metadata, size)) {
        metadata_add(survey->metadata, CHUNK_ID3, source_read_bytes(source, position, size))
            ->follows_audio = true;
    } else {
        survey->is_oversized = true;
    }
    return position + (int64_t)size;
}

void mpeg_survey_tail(Survey* survey, Source* source) {
    if (source_has_text(source, survey->end - ID3_V1_BYTES, "TAG")) {
        survey->end -= ID3_V1_BYTES;
        metadata_add(survey->metadata, CHUNK_ID3_V1,
                     source_read_bytes(source, survey->end, ID3_V1_BYTES));
    }
    if (source_has_text(source, survey->end - APE_FOOTER_BYTES, "APETAGEX")) {
        metadata_add(survey->metadata, CHUNK_APE, g_bytes_new(NULL, 0));
    }
}

MpegDecoder* mpeg_open(const Source* source, int64_t start, AudioFormat* format) {
    static const int layers[] = {0, SF_FORMAT_MPEG_LAYER_I, SF_FORMAT_MPEG_LAYER_II,
                                 SF_FORMAT_MPEG_LAYER_III};
    MpegDecoder* self = mpg123_new(NULL, NULL);
    mpg123_param(self, MPG123_FLAGS,
                 MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0.0);
    mpg123_param(self, MPG123_RESYNC_LIMIT, 1 << 20, 0.0);
    long rate_hz = 0;
    int channels = 0;
    int encoding = 0;
    struct mpg123_frameinfo frame;
    if (lseek(source->descriptor, start, SEEK_SET) != start ||
        mpg123_open_fd(self, source->descriptor) != MPG123_OK ||
        mpg123_getformat(self, &rate_hz, &channels, &encoding) != MPG123_OK ||
        mpg123_info(self, &frame) != MPG123_OK) {
        mpeg_free(self);
        return NULL;
    }
    long delay = -1;
    mpg123_getstate(self, MPG123_ENC_DELAY, &delay, NULL);
    *format = (AudioFormat){.rate_hz = (int)rate_hz,
                            .channels = (unsigned)channels,
                            .type = SF_FORMAT_MPEG | layers[frame.layer],
                            .frames = delay < 0 ? AUDIO_UNKNOWN_LENGTH : mpg123_length(self)};
    return self;
}

size_t mpeg_read(MpegDecoder* self, double* frames, size_t count, const char** damage) {
    int channels = 1;
    mpg123_getformat2(self, NULL, &channels, NULL, 0);
    const size_t wanted = count * (size_t)channels;
    size_t done = 0;
    int result = MPG123_OK;
    while (done < wanted && result == MPG123_OK) {
        float batch[BATCH_SAMPLES];
        size_t bytes = 0;
        result =
            mpg123_read(self, batch, MIN(wanted - done, BATCH_SAMPLES) * sizeof *batch, &bytes);
        for (size_t i = 0; i < bytes / sizeof *batch; i++) {
            frames[done++] = (double)batch[i];
        }
    }
    if (result == MPG123_NEW_FORMAT) {
        *damage = "its sample rate or channels change part-way";
    } else if (result != MPG123_OK && result != MPG123_DONE) {
        *damage = "damaged or truncated";
    }
    return done / (size_t)channels;
}

void mpeg_free(MpegDecoder* self) {
    mpg123_delete(self);
}
