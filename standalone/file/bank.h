/// As many denoisers as a file's channels need, behind interleaved samples.
#ifndef TACET_FILE_BANK_H
#define TACET_FILE_BANK_H

#include "audio/format.h"
#include "request.h"

#include <glib.h>

#define BANK_MAX_CHANNELS 64

typedef struct {
    TacetDenoiser* denoisers[BANK_MAX_CHANNELS];
    unsigned count;
    unsigned channels;
    size_t step;   ///< The most frames that one call takes.
    float* planes; ///< `step` samples for each channel.
} Bank;

typedef struct {
    float values[TACET_METER_COUNT];
} Meters;

/// Tells whether audio of this rate and these channels can be cleaned.
bool bank_accepts(const AudioFormat* format, const char* name, GError** error);

/// Clear the bank even if this fails.
TacetStatus bank_init(Bank* self, const Request* request, const AudioFormat* format);
void bank_clear(Bank* self);

/// Takes up to `step` frames of noise alone into each denoiser's profile.
void bank_learn(Bank* self, const double* frames, size_t count);

/// Primes each denoiser with the first `count` frames of a recording.
TacetStatus bank_prime(Bank* self, const double* opening, size_t count);

/// Runs up to `step` frames through the denoisers, and leaves what they remove in `planes`.
void bank_extract(Bank* self, const double* frames, size_t count);

/// Rounds `planes` to the steps of an integer sample with so many bits.
void bank_round(Bank* self, unsigned bits, size_t count);

/// Subtracts `planes` from frames that lag those last given by the latency.
void bank_subtract(const Bank* self, const double* delayed, double* out, size_t count);

/// Reads the meters, averaged over the channels.
Meters bank_meters(const Bank* self);

#endif
