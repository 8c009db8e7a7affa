/// The sound tracks of one input that are to be cleaned. Only a video has more than one.
#ifndef TACET_FILE_TRACKS_H
#define TACET_FILE_TRACKS_H

#include "segments.h"
#include "task.h"

typedef struct {
    unsigned number; ///< Counting from 1.
    AudioReader* reader;
    Cleaner* cleaner; ///< One of these two is started.
    Segments* segments;
    int64_t frames; ///< Given so far.
    bool has_ended;
} Track;

/// Start from zero. Every failure sets the task's error.
typedef struct {
    Track items[MOST_TRACKS];
    unsigned count;
} Tracks;

/// Opens those that the request names, or all. The first one's format becomes the task's.
bool tracks_open(Tracks* self, const Request* request, Task* task);

/// Starts to clean one, for samples that will be written as `output_type`.
bool tracks_start(Tracks* self, unsigned index, int output_type, const Request* request,
                  Task* task);

/// Tells whether all reading has succeeded.
bool tracks_check(const Tracks* self, Task* task);

/// Counts the samples so far that were NaN or infinite, and were taken as silence.
uint64_t tracks_invalid_samples(const Tracks* self);

/// Gives a block of the track that is furthest behind, and its index. Returns false at the end.
bool tracks_next(Tracks* self, Block* block, unsigned* index);

/// Says what is damaged or missing in any, for the caller to free, or returns NULL.
char* tracks_damage(const Tracks* self);

void tracks_clear(Tracks* self);

#endif
