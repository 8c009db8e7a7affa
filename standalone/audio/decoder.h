/// What the readers of all formats share. Each format has one, which fills in the hooks.
#ifndef TACET_AUDIO_DECODER_H
#define TACET_AUDIO_DECODER_H

#include "codec.h"
#include "format.h"
#include "media/media.h"
#include "scan.h"

/// Damaged frames.
typedef struct {
    int64_t start;
    int64_t end;
} Hole;

typedef struct Decoder Decoder;

struct Decoder {
    CodecFile window; ///< The part of the source that the codec sees.
    int64_t window_start;
    Source* source;
    Scan* scan;
    const char* name;

    AudioFormat format;
    void* state;
    void (*free_state)(void* state);
    size_t (*read)(Decoder* self, double* frames, size_t count); ///< Returns 0 at the end.
    bool (*decode)(Decoder* self);      ///< For decoder_read_blocks. Returns false at the end.
    int64_t (*bit_rate)(Decoder* self); ///< NULL unless the codec is lossy.
    bool (*seek)(Decoder* self, int64_t frame); ///< NULL unless that is exact.
    MediaReader* media;                         ///< NULL unless FFmpeg reads it.

    GArray* block;
    size_t samples_taken;
    int64_t silence;  ///< Frames still to be given before the block.
    int64_t position; ///< Of the end of the block.
    GArray* holes;
    const char* damage; ///< Why it ended early.
};

bool pcm_open(Decoder* self, GError** error);
bool flac_open(Decoder* self, GError** error);
bool mpeg_open(Decoder* self, GError** error);
bool media_open(Decoder* self, unsigned track, GError** error);

/// Reads bytes from the window, and moves on. It has the form that libsndfile asks for.
sf_count_t decoder_read_window(void* bytes, sf_count_t size, void* decoder);

/// Returns room for the next `count` frames, which follow `gap` frames of silence.
double* decoder_new_block(Decoder* self, int64_t gap, size_t count);

/// Notes that the next `frames` frames are damaged. 0 marks a place.
void decoder_note_hole(Decoder* self, int64_t frames);

/// A `read` for codecs that give a block at a time.
size_t decoder_read_blocks(Decoder* self, double* frames, size_t count);

#endif
