#include "libav.h"

#include <dlfcn.h>

Libav av;

static _Thread_local char complaint[200];

G_GNUC_PRINTF(3, 0)
static void keep_complaint(void* context G_GNUC_UNUSED, int level, const char* format,
                           va_list values) {
    if (level <= AV_LOG_ERROR && *complaint == '\0') {
        g_vsnprintf(complaint, sizeof complaint, format, values);
        g_strchomp(g_strdelimit(complaint, "\r\n\033", ' '));
    }
}

/// Returns why the libraries cannot be used, or NULL.
static void* load(void* unused G_GNUC_UNUSED) {
#define LIBAV_ROW(name) {#name, (void**)&av.name},
    static const struct {
        const char* name;
        void** address;
    } calls[] = {LIBAV_CALLS(LIBAV_ROW)};
    void* format = dlopen("libavformat.so." G_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY);
    void* resample =
        format == NULL
            ? NULL
            : dlopen("libswresample.so." G_STRINGIFY(LIBSWRESAMPLE_VERSION_MAJOR), RTLD_LAZY);
    if (resample == NULL) {
        return g_strdup(dlerror());
    }
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        *calls[i].address =
            dlsym(g_str_has_prefix(calls[i].name, "swr") ? resample : format, calls[i].name);
        if (*calls[i].address == NULL) {
            return g_strdup(dlerror());
        }
    }
    av.av_log_set_callback(keep_complaint);
    return NULL;
}

bool libav_load(GError** error) {
    static GOnce once = G_ONCE_INIT;
    const char* failure = g_once(&once, load, NULL);
    libav_take_complaint();
    return failure == NULL ||
           libav_fail(error, "this format needs FFmpeg's libraries: %s", failure);
}

bool libav_take_complaint(void) {
    const bool has_complained = *complaint != '\0';
    *complaint = '\0';
    return has_complained;
}

bool libav_check(int result, const char* what, GError** error) {
    if (result < 0) {
        if (*complaint == '\0') {
            av.av_strerror(result, complaint, sizeof complaint);
        }
        libav_fail(error, "%s: %s", what, complaint);
    }
    libav_take_complaint();
    return result >= 0;
}

bool libav_fail(GError** error, const char* format, ...) {
    if (error != NULL && *error == NULL) {
        va_list values;
        va_start(values, format);
        *error = g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_FAILED, format, values);
        va_end(values);
    }
    return false;
}

void* libav_need(void* memory) {
    if (memory == NULL) {
        g_abort();
    }
    return memory;
}

void libav_free_io(AVIOContext* io) {
    if (io != NULL) {
        av.av_free(io->buffer);
        av.avio_context_free(&io);
    }
}

SwrContext* libav_converter(enum AVSampleFormat from, enum AVSampleFormat to, int channels) {
    enum { ANY_RATE = 48000 };
    AVChannelLayout layout = {.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = channels};
    SwrContext* converter = NULL;
    if (av.swr_alloc_set_opts2(&converter, &layout, to, ANY_RATE, &layout, from, ANY_RATE, 0,
                               NULL) < 0 ||
        av.swr_init(converter) < 0) {
        av.swr_free(&converter);
    }
    return converter;
}
