#include "codec.h"

#include "error.h"

#include <stdio.h>
#include <string.h>

static sf_count_t get_size(void* file) {
    return ((CodecFile*)file)->size;
}

static sf_count_t tell(void* file) {
    return ((CodecFile*)file)->position;
}

sf_count_t codec_seek(sf_count_t offset, int whence, void* data) {
    CodecFile* file = data;
    const int64_t base = whence == SEEK_CUR ? file->position : file->size;
    int64_t position = offset;
    if ((whence != SEEK_SET && __builtin_add_overflow(base, offset, &position)) || position < 0) {
        return -1;
    }
    file->position = position;
    return position;
}

static SNDFILE* open_virtual(CodecFile* file, SF_VIRTUAL_IO io, SF_INFO* info, const char* name,
                             GError** error) {
    io.get_filelen = get_size;
    io.tell = tell;
    io.seek = codec_seek;
    // libsndfile keeps the cause of a failed open in a global.
    static GMutex lock;
    g_mutex_lock(&lock);
    SNDFILE* opened = sf_open_virtual(&io, io.read != NULL ? SFM_READ : SFM_WRITE, info, file);
    if (opened == NULL && sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT && io.read != NULL) {
        audio_fail(error, name, "not a sound file, or not in a format that Tacet reads");
    } else if (opened == NULL) {
        const char* cause = sf_strerror(NULL);
        cause += g_str_has_prefix(cause, "Error : ") ? strlen("Error : ") : 0;
        audio_fail(error, name, "%.*s", (int)strlen(cause) - g_str_has_suffix(cause, "."), cause);
    }
    g_mutex_unlock(&lock);
    return opened;
}

SNDFILE* codec_open_decoder(CodecFile* file, sf_vio_read read, SF_INFO* info, const char* name,
                            GError** error) {
    return open_virtual(file, (SF_VIRTUAL_IO){.read = read}, info, name, error);
}

SNDFILE* codec_open_encoder(CodecFile* file, sf_vio_write write, SF_INFO* info, const char* name,
                            GError** error) {
    return open_virtual(file, (SF_VIRTUAL_IO){.write = write}, info, name, error);
}
