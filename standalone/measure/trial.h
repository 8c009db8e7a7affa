/// Cleans noisy audio whose clean original is known, and scores the result.
#ifndef TACET_MEASURE_TRIAL_H
#define TACET_MEASURE_TRIAL_H

#include <tacet/denoiser.h>

/// Sums over pairs of samples, from which the measures follow. Start from zero.
typedef struct {
    double clean;   ///< Squared.
    double product; ///< Of the two.
    double error;   ///< Their difference, squared.
} Comparison;

void comparison_add(Comparison* self, const float* clean, const float* other, size_t count);

/// The mean squared error over the clean power, in dB: the SNR, negated.
double comparison_error_db(const Comparison* self);

/// The scale-invariant signal-to-distortion ratio, in dB.
double comparison_si_sdr_db(const Comparison* self);

double energy_of(const float* samples, size_t count);

/// Adds the noise to the speech at that SNR. Neither is silent, and `out` may be either.
void mix_at_snr(const float* speech, const float* noise, double snr_db, float* out, size_t count);

/// Audio with one buffer for each channel.
typedef struct {
    unsigned channels;
    size_t frames;
    double rate_hz;
    const float* clean[TACET_MAX_CHANNELS];
    const float* noisy[TACET_MAX_CHANNELS];
    float* cleaned[TACET_MAX_CHANNELS]; ///< Receives the output, without its delay, unless NULL.
} TrialAudio;

typedef struct {
    Comparison before;
    Comparison after;
    double connections; ///< The mean of that meter, in per cent.
    double cpu;         ///< Seconds of processor time for each second of audio.
} Trial;

/// Streams the audio through the denoiser from whatever state it is in, as a plugin host would.
Trial trial_run(TacetDenoiser* denoiser, const TrialAudio* audio);

#endif
