/// Keeps what is made from a recording closed to those who cannot read the recording.
#ifndef TACET_AUDIO_PRIVACY_H
#define TACET_AUDIO_PRIVACY_H

#include <glib.h>
#include <stdbool.h>

/// Takes from an open file or folder any permission that its group or others lack on `model`: a
/// file, a folder on the way to one, or standard input for "-".
void privacy_match(int descriptor, const char* model);

/// Makes a folder and its parents. The last `depth` of them mirror `model` and its parents, and are
/// no more open than those.
bool privacy_make_folder(const char* path, const char* model, unsigned depth, GError** error);

#endif
