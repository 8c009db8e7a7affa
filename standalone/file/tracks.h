/// The sound tracks of one input that are to be cleaned. Only a video has more than one.
#ifndef TACET_FILE_TRACKS_H
#define TACET_FILE_TRACKS_H

#include "cleaner.h"
#include "task.h"

typedef struct {
    unsigned number; ///< Counting from 1.
    AudioReader* reader;
    Cleaner* cleaner;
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

/// Gives a block of the track that is furthest behind, and its index. Returns false at the end.
bool tracks_next(Tracks* self, Block* block, unsigned* index);

/// Says what is damaged or missing in any, for the caller to free, or returns NULL.
char* tracks_damage(const Tracks* self);

void tracks_clear(Tracks* self);

#endif
