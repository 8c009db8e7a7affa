/// Errors about files. Every message names the file and the cause.
#ifndef TACET_AUDIO_ERROR_H
#define TACET_AUDIO_ERROR_H

#include <glib.h>
#include <stdbool.h>

/// Sets `*error` to "PATH: CAUSE", unless it is set already. Returns false.
bool audio_fail(GError** error, const char* path, const char* cause, ...) G_GNUC_PRINTF(3, 4);

/// Like audio_fail, with an errno value as the cause.
bool audio_fail_errno(GError** error, const char* path, int number);

#endif
