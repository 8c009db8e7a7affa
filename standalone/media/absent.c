// For a build without FFmpeg, in which no reader or writer ever exists.
#include "media.h"

#define UNUSED G_GNUC_UNUSED

static void* refuse(GError** error) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSYS,
                "this format needs FFmpeg's libraries, and this build was made without them");
    return NULL;
}

MediaReader* media_reader_new(const MediaInput* input UNUSED, unsigned track UNUSED,
                              GError** error) {
    return refuse(error);
}

const MediaInfo* media_reader_info(const MediaReader* self UNUSED) {
    g_abort();
}

bool media_reader_next(MediaReader* self UNUSED, MediaBlock* block UNUSED,
                       const char** damage UNUSED) {
    g_abort();
}

int64_t media_reader_bit_rate(const MediaReader* self UNUSED) {
    g_abort();
}

void media_reader_free(MediaReader* self UNUSED) {}

bool media_can_encode(const char* container UNUSED, const char* codec UNUSED) {
    return false;
}

MediaWriter* media_writer_new(const MediaOutput* output UNUSED, const MediaPlan* plan UNUSED,
                              GError** error) {
    return refuse(error);
}

bool media_writer_write(MediaWriter* self UNUSED, unsigned track UNUSED,
                        const double* frames UNUSED, size_t count UNUSED, GError** error UNUSED) {
    g_abort();
}

bool media_writer_finish(MediaWriter* self UNUSED, GError** error UNUSED) {
    g_abort();
}

void media_writer_free(MediaWriter* self UNUSED) {}
