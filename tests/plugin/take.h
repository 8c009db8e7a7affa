/// Two channels of test audio, with room for what the plugin and the engine make of them.
#ifndef TACET_TESTS_TAKE_H
#define TACET_TESTS_TAKE_H

#include "host.h"

#include <tacet/denoiser.h>

#include <glib.h>

typedef struct {
    double rate_hz;
    size_t frames;
    float* in[2];
    float* out[2];
    float* expected[2];
} Take;

/// Made-up speech in noise, different on each channel.
Take take_speech(double rate_hz, double seconds);

/// Noise alone, 12 dB quieter on the second channel.
Take take_noise(double rate_hz, double seconds);

void take_free(Take* self);

/// Fills `expected` with what the engine alone makes of the input, in one call.
void take_expect(Take* self, unsigned channels, const TacetControls* controls);

/// The same with a model file's bytes.
void take_expect_from(Take* self, unsigned channels, const TacetControls* controls, GBytes* file);

/// Returns a built-in model as a file's bytes, to stand for one that a user trained.
GBytes* take_model_file(TacetModelKind kind);

/// Fails unless `out` equals `expected`, bit for bit.
void take_assert_expected(const Take* self, unsigned channels);

/// Plays the take in blocks of random sizes, and fails unless that gives `expected`.
void take_assert_plays(Take* self, Slot* slot, uint64_t seed);

/// Works the Learn switch as a user would, over this take.
void take_teach(Take* self, Slot* slot);

#endif
