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
    Samples out;   ///< Of the same shape and type.
    bool is_whole; ///< A recording, to be primed and aligned, and not a block of a stream.
    bool listens;  ///< The `listen` control is on.
    /// If not 0, a recording starts afresh after every 60 times this many frames, and fades over
    /// this many, as a long one does in `tacet file`.
    size_t fade_frames;
    size_t taken;   ///< The next frame of `in`; silence follows its last.
    size_t shown;   ///< The same for looking ahead.
    size_t written; ///< The pass is over when this is all of `out`.
} Pass;

/// Cleans about `frames` more.
TacetStatus pass_continue(Pass* self, size_t frames);

/// Returns whether they made a profile.
bool samples_learn(Samples samples, TacetDenoiser* denoiser);

#endif
