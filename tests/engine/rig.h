/// Short ways for the engine's tests to make a denoiser and run it.
#ifndef TACET_TESTS_ENGINE_RIG_H
#define TACET_TESTS_ENGINE_RIG_H

#include "support/signals.h"
#include "support/unit.h"

#include <tacet/denoiser.h>

#include <stdlib.h>
#include <string.h>

enum { RATE = REAL_SPEECH_RATE, LAG = RATE / 100 };

#define SECONDS(seconds) ((size_t)((seconds)*RATE))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline TacetDenoiser* denoiser_at(double rate_hz, unsigned channels) {
    TacetDenoiser* denoiser = NULL;
    assert_int_equal(tacet_denoiser_new(&(TacetSetup){rate_hz, channels}, &denoiser), TACET_OK);
    return denoiser;
}

static inline TacetDenoiser* denoiser_with(TacetControl control, float value) {
    TacetDenoiser* denoiser = denoiser_at(RATE, 1);
    tacet_denoiser_set(denoiser, control, value);
    return denoiser;
}

static inline void run_into(TacetDenoiser* denoiser, const float* in, float* out, size_t count) {
    tacet_denoiser_process(denoiser, &in, &out, count);
}

/// Runs a mono denoiser and drops the output.
static inline void feed(TacetDenoiser* denoiser, const float* in, size_t count) {
    float* out = signal_new(count);
    run_into(denoiser, in, out, count);
    free(out);
}

/// Runs a mono denoiser, frees it, and returns its output with the delay taken out.
static inline float* clean_with(TacetDenoiser* denoiser, const float* in, size_t count) {
    const size_t lag = tacet_denoiser_latency(denoiser);
    float* out = signal_new(count + lag);
    run_into(denoiser, memcpy(out, in, count * sizeof *in), out, count + lag);
    tacet_denoiser_free(denoiser);
    return memmove(out, out + lag, count * sizeof *out);
}

static inline float* noisy_speech(size_t count, double snr_db) {
    float* speech = signal_real_speech(count);
    float* noisy = signal_with_noise(speech, count, snr_db, 1);
    free(speech);
    return noisy;
}

static inline void scale(float* samples, size_t count, double db) {
    const float gain = (float)pow(10, db / 20);
    for (size_t i = 0; i < count; ++i) {
        samples[i] *= gain;
    }
}

static inline double drop_db(const float* in, const float* out, size_t first, size_t count) {
    return signal_level_db(in + first, count) - signal_level_db(out + first, count);
}

#endif
