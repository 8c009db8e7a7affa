/// A whole recording in memory.
#ifndef TACET_AUDIO_CLIP_H
#define TACET_AUDIO_CLIP_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    float* samples; ///< Interleaved, full scale 1.0, all finite.
    size_t frames;
    unsigned channels;
    int rate_hz;
    int source_rate_hz; ///< The file's own rate, which bounds what the clip can hold.
} AudioClip;

/// Loads a file at `rate_hz`, or at its own rate for 0. `mono` averages its channels. Returns NULL
/// on failure.
AudioClip* audio_clip_load(const char* path, int rate_hz, bool mono, GError** error);

/// NULL is allowed.
void audio_clip_free(AudioClip* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioClip, audio_clip_free)

#endif
