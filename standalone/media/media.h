/// Sound in the formats that FFmpeg's libraries read and write: video, AAC, Ogg and the like.
///
/// FFmpeg is given bytes and never a name, so it can open no other file and no URL. An error's
/// message is the cause alone.
#ifndef TACET_MEDIA_H
#define TACET_MEDIA_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    void* file;
    int64_t size;
    size_t (*read)(void* file, int64_t position, void* bytes, size_t size);
} MediaInput;

typedef struct {
    void* file;
    void (*write)(void* file, int64_t position, const void* bytes, size_t size);
} MediaOutput;

/// One sound track.
typedef struct {
    const char* codec; ///< As FFmpeg names it.
    int rate_hz;
    unsigned channels;
    uint32_t channel_mask; ///< The speakers, as WAV numbers them; 0 if channels are not speakers.
    bool is_ambisonic;
    bool is_lossy;
    unsigned bits; ///< Of an integer sample; 0 for floating point.
} MediaSound;

/// What a reader finds. It lasts as long as the reader.
typedef struct {
    MediaSound sound;
    const char* container; ///< Its usual extension.
    unsigned tracks;       ///< Of sound.
    int64_t frames;        ///< An estimate, or -1.
    int recorded_rate_hz;  ///< Opus is decoded at 48 kHz, whatever it was made from.
    GPtrArray* tags;       ///< "KEY=value", with keys as in Vorbis comments.
    GPtrArray* covers;     ///< GBytes of PNG or JPEG.
    const char* extras[4]; ///< Which of "video", "subtitles" and "chapters" it has, then NULL.
} MediaInfo;

/// The next frames of a track, interleaved, with speakers in WAV's order.
typedef struct {
    int64_t gap; ///< Frames of silence that go before these, for the timing to hold.
    bool follows_damage;
    const double* frames;
    size_t count;
} MediaBlock;

typedef struct MediaReader MediaReader;

/// Opens a sound track, counting from 0. Returns NULL on failure.
MediaReader* media_reader_new(const MediaInput* input, unsigned track, GError** error);

const MediaInfo* media_reader_info(const MediaReader* self);

/// Returns false at the end, and then sets `*damage` if that came early.
bool media_reader_next(MediaReader* self, MediaBlock* block, const char** damage);

/// Returns the track's mean bits a second, for which it may read the whole file.
int64_t media_reader_bit_rate(const MediaReader* self);

/// NULL is allowed.
void media_reader_free(MediaReader* self);

/// A sound track to encode.
typedef struct {
    MediaSound sound;
    int64_t bit_rate;          ///< Asked for, or 0.
    int64_t source_bit_rate;   ///< Of a lossy source, or 0. The default is no lower.
    const MediaReader* origin; ///< The track that this one replaces, or NULL.
} MediaTrack;

/// A file to write. If its tracks have origins, all else in their file is copied.
typedef struct {
    const char* container; ///< Its usual extension.
    const MediaTrack* tracks;
    unsigned track_count;
    const GPtrArray* tags;             ///< "KEY=value", added to those copied.
    bool (*is_stale)(const char* key); ///< Tells which of the copied tags to leave out.
    GPtrArray* lost;                   ///< Gets a name for each thing that cannot be copied.
} MediaPlan;

/// Tells whether a container takes sound in a codec that there is an encoder for.
bool media_can_encode(const char* container, const char* codec);

typedef struct MediaWriter MediaWriter;

/// Writes the header. Only Ogg and AAC are written without going back. Returns NULL on failure.
MediaWriter* media_writer_new(const MediaOutput* output, const MediaPlan* plan, GError** error);

/// Takes interleaved frames within full scale. Keep the tracks within a second of each other.
bool media_writer_write(MediaWriter* self, unsigned track, const double* frames, size_t count,
                        GError** error);

bool media_writer_finish(MediaWriter* self, GError** error);

/// NULL is allowed.
void media_writer_free(MediaWriter* self);

#endif
