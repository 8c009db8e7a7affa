/// The files that this process reads, none of which it may overwrite by any path or link.
///
/// audio_list and audio_reader_open add theirs, and a sink checks both when it is opened and before
/// it takes its name. Add an input early so that a clash is refused before the work.
#ifndef TACET_AUDIO_INPUTS_H
#define TACET_AUDIO_INPUTS_H

#include <glib.h>
#include <stdbool.h>

/// Adds a file, or standard input for "-". Anything but a regular file is ignored, as is NULL.
void inputs_add(const char* path);

/// Fails if writing to `path`, or to standard output for "-", would overwrite an input.
bool inputs_check_output(const char* path, GError** error);

/// Returns a path's absolute form with no links in it. Its last parts need not exist.
char* resolve_path(const char* path);

#endif
