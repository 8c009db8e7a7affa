/// Seeded signals and measures for tests and benchmarks. The caller frees every signal.
#ifndef TACET_SUPPORT_SIGNALS_H
#define TACET_SUPPORT_SIGNALS_H

#include <stddef.h>
#include <stdint.h>

#define REAL_SPEECH_RATE 48000

/// Silence. Aborts if memory runs out, as the others do.
float* signal_new(size_t count);

/// Made-up syllables with a moving pitch, formants and pauses, at about -26 dBFS. It is enough to
/// keep a denoiser busy; to judge what a trained model keeps, use signal_real_speech.
float* signal_speech(size_t count, double rate_hz, uint64_t seed);

/// The phrases that alsa-utils installs, at REAL_SPEECH_RATE and about -22 dBFS, one after another.
/// They last 11 s, and then repeat.
float* signal_real_speech(size_t count);

/// White noise at that RMS level.
float* signal_noise(size_t count, double level_db, uint64_t seed);

/// `clean` plus white noise that is `snr_db` below it over its whole length.
float* signal_with_noise(const float* clean, size_t count, double snr_db, uint64_t seed);

/// The RMS level; full scale is 1.0, and silence is -300.
double signal_level_db(const float* samples, size_t count);

/// The power of `clean` over that of `other` minus `clean`.
double signal_snr_db(const float* clean, const float* other, size_t count);

#endif
