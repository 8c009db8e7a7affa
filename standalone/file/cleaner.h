/// Pulls a recording through the denoisers, and gives it back in step with the original.
#ifndef TACET_FILE_CLEANER_H
#define TACET_FILE_CLEANER_H

#include "audio/reader.h"
#include "denoisers.h"

typedef struct Cleaner Cleaner;

/// The same interleaved frames, before and after. They last until the next block is asked for.
typedef struct {
    const double* original;
    const double* cleaned;
    size_t frames;
    Meters meters;
} Block;

/// Reads as audio_reader_read does, but takes NaN and infinity as silence, and counts them.
size_t read_finite(AudioReader* reader, double* frames, size_t wanted, uint64_t* invalid_samples);

/// Learns and primes as the request asks, for samples that will be written as `output_type`. The
/// reader is borrowed. Returns NULL on failure.
Cleaner* cleaner_new(const Request* request, AudioReader* reader, int output_type, const char* name,
                     GError** error);

/// Gives the next 20 ms or less. Returns false at the end.
bool cleaner_next(Cleaner* self, Block* block);

/// Counts the samples so far that were NaN or infinite, and were taken as silence.
uint64_t cleaner_invalid_samples(const Cleaner* self);

/// NULL is allowed.
void cleaner_free(Cleaner* self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cleaner, cleaner_free)

#endif
