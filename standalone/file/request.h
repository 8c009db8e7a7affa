/// What the command line asks of every file.
#ifndef TACET_FILE_REQUEST_H
#define TACET_FILE_REQUEST_H

#include "cli/settings.h"

/// The files that one input gives rise to.
typedef enum { PRODUCT_CLEANED, PRODUCT_RESIDUAL, PRODUCT_PLOT, PRODUCT_COUNT } Product;

enum { MOST_TRACKS = 64 };

typedef struct {
    Settings settings;
    Words inputs;
    bool is_batch;
    const char* targets[PRODUCT_COUNT]; ///< Folders in a batch, or else files; NULL if not wanted.
    const char* report;
    const char* extension; ///< From --format, or NULL.
    int encoding;          ///< libsndfile's, from --encoding, or 0.
    double learn_from;     ///< In seconds; there is a stretch if `learn_to` is greater.
    double learn_to;
    uint64_t tracks;   ///< A bit for each that --track names; 0 for all.
    uint64_t bit_rate; ///< In kb/s, or 0.
    uint64_t jobs;
    bool stream;
    bool force;
    bool resume;
    bool dry_run;
    bool quiet;
} Request;

static inline bool request_learns(const Request* self) {
    return self->learn_to > self->learn_from;
}

static inline bool request_wants_digests(const Request* self) {
    return self->resume || (!self->dry_run && (self->is_batch || self->report != NULL));
}

#endif
