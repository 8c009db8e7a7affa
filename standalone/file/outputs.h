/// The files that one task makes, from their formats to their names.
#ifndef TACET_FILE_OUTPUTS_H
#define TACET_FILE_OUTPUTS_H

#include "audio/writer.h"
#include "journal.h"
#include "tracks.h"

/// The products that are sound come first.
enum { SOUND_COUNT = PRODUCT_PLOT };

/// Set the first three, and zero the rest. Every failure sets the task's error.
typedef struct {
    const Request* request;
    Task* task;
    Tracks* tracks;
    AudioTrack formats[SOUND_COUNT][MOST_TRACKS];
    Metadata* metadata[SOUND_COUNT];
    AudioWriter* writers[SOUND_COUNT];
    Sink* sinks[PRODUCT_COUNT];
} Outputs;

bool outputs_choose_formats(Outputs* self);

/// Finds the bit rates of lossy tracks, for lossy outputs. Call it before any track is read.
void outputs_choose_bit_rates(Outputs* self);

/// Starts the files, with no names yet.
bool outputs_open(Outputs* self);

/// Writes the headers, or in a dry run only tries to, and warns of what the formats cannot hold.
bool outputs_start(Outputs* self);

/// Completes the files that are sound.
bool outputs_finish(Outputs* self);

/// Puts the files on the disk and in the journal, which may be NULL.
bool outputs_save(Outputs* self, Journal* journal, bool is_whole);

/// Gives the files their names. A failure replaces the task's error.
bool outputs_publish(Outputs* self);

void outputs_clear(Outputs* self);

#endif
