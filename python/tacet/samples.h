/// Runs a denoiser over its channels of an interleaved array. Nothing here needs the GIL.
#ifndef TACET_PYTHON_SAMPLES_H
#define TACET_PYTHON_SAMPLES_H

#include <tacet/denoiser.h>

/// One or two neighbouring channels of an array.
typedef struct {
    void* data; ///< The first frame's sample of the first of them.
    size_t frames;
    size_t stride; ///< Samples in each of the array's frames.
    size_t channels;
    bool is_double;
} Samples;

/// A pass over an array, which may be made in several steps.
typedef struct {
    TacetDenoiser* denoiser;
    Samples in;
    Samples out;  ///< Of the same shape and type.
    size_t delay; ///< So many frames of silence follow `in`, and as many of output are dropped.
    /// Subtract the noise from `in` itself, which keeps a double's precision. `delay` must be the
    /// denoiser's latency.
    bool subtracts;
    size_t done;
} Pass;

/// Cleans about `frames` more. Returns whether any are left.
bool pass_continue(Pass* self, size_t frames);

TacetStatus samples_prime(Samples samples, TacetDenoiser* denoiser);

/// Returns whether they made a profile.
bool samples_learn(Samples samples, TacetDenoiser* denoiser);

#endif
