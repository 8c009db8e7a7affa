/// As many denoisers as a file's channels need, behind interleaved samples.
#ifndef TACET_FILE_DENOISERS_H
#define TACET_FILE_DENOISERS_H

#include "audio/format.h"
#include "request.h"

#include <glib.h>

#define DENOISERS_MAX_CHANNELS 64

typedef struct {
    TacetDenoiser* denoisers[DENOISERS_MAX_CHANNELS];
    unsigned count;
    unsigned channels;
    size_t step;   ///< The most frames that one call takes.
    float* planes; ///< `step` samples for each channel.
} Denoisers;

typedef struct {
    float values[TACET_METER_COUNT];
} Meters;

/// Tells whether audio of this rate and these channels can be cleaned.
bool denoisers_accepts(const AudioFormat* format, const char* name, GError** error);

/// Returns the frames in a step of 20 ms.
size_t denoisers_step(const AudioFormat* format);

/// Clear them even if this fails.
TacetStatus denoisers_init(Denoisers* self, const Request* request, const AudioFormat* format);
void denoisers_clear(Denoisers* self);

/// A call that takes audio and gives none back.
typedef void (*Study)(TacetDenoiser* denoiser, const float* const* in, size_t count);

/// Hands each denoiser its channels of any number of frames.
void denoisers_show(Denoisers* self, Study study, const double* frames, size_t count);

/// Primes each denoiser with the first `count` frames of a recording.
TacetStatus denoisers_prime(Denoisers* self, const double* opening, size_t count);

/// Runs up to `step` frames through the denoisers, and leaves what they remove in `planes`.
void denoisers_extract(Denoisers* self, const double* frames, size_t count);

/// Rounds `planes` to the steps of an integer sample with so many bits.
void denoisers_round(Denoisers* self, unsigned bits, size_t count);

/// Subtracts `planes` from frames that lag those last given by the latency.
void denoisers_subtract(const Denoisers* self, const double* delayed, double* out, size_t count);

/// Reads the meters, averaged over the channels.
Meters denoisers_meters(const Denoisers* self);

#endif
