#include "error.h"

bool audio_fail(GError** error, const char* path, const char* cause, ...) {
    if (error == NULL || *error != NULL) {
        return false;
    }
    va_list arguments;
    va_start(arguments, cause);
    g_autofree char* text = g_strdup_vprintf(cause, arguments);
    va_end(arguments);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", path, text);
    return false;
}

bool audio_fail_errno(GError** error, const char* path, int number) {
    return audio_fail(error, path, "%s", g_strerror(number));
}
