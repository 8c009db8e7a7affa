/// Writes a sound file that is complete or absent. Integer samples are rounded to the nearest, and
/// overs are clipped and counted.
#ifndef TACET_AUDIO_WRITER_H
#define TACET_AUDIO_WRITER_H

#include "format.h"
#include "media/media.h"
#include "metadata/metadata.h"
#include "sink.h"

typedef struct AudioWriter AudioWriter;

/// Only a movie has more than one.
typedef struct {
    AudioFormat format;
    int64_t bit_rate; ///< These three are as in MediaTrack.
    int64_t source_bit_rate;
    const MediaReader* origin;
} AudioTrack;

typedef struct {
    const AudioTrack* tracks;
    unsigned track_count;
    const Metadata* metadata; ///< Of the format's family. It must outlive the writer.
    GPtrArray* lost;          ///< Gets a name for each thing that a movie cannot hold.
} AudioPlan;

/// Starts a file, which may take the place of another only if `replace` is set. Returns NULL on
/// failure.
AudioWriter* audio_writer_open(const char* path, const AudioFormat* format, bool replace,
                               GError** error);

/// Starts a file in `sink`, which is borrowed.
AudioWriter* audio_writer_new(Sink* sink, const AudioPlan* plan, GError** error);

/// Tells whether the encoders would open, and writes nothing.
bool audio_writer_try(const AudioPlan* plan, const char* name, GError** error);

/// Writes `count` interleaved frames, full scale 1.0, with speakers in WAV's order.
bool audio_writer_write(AudioWriter* self, const double* frames, size_t count, GError** error);

/// Like audio_writer_write, for any track. Keep the tracks within a second of each other.
bool audio_writer_write_track(AudioWriter* self, unsigned track, const double* frames, size_t count,
                              GError** error);

/// Like audio_writer_write, from single precision.
bool audio_writer_write_float(AudioWriter* self, const float* frames, size_t count, GError** error);

/// Makes what is written so far a valid file under its name, which stays whatever happens next.
bool audio_writer_checkpoint(AudioWriter* self, GError** error);

/// Counts the samples clipped so far.
uint64_t audio_writer_clipped(const AudioWriter* self);

/// Completes the file and gives it its name, unless its sink is borrowed.
bool audio_writer_finish(AudioWriter* self, GError** error);

/// Discards the file unless it has its name. NULL is allowed.
void audio_writer_free(AudioWriter* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioWriter, audio_writer_free)

#endif
