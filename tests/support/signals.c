#include "support/signals.h"

#include "base/random.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FORMANTS = 3, WAV_HEADER_BYTES = 44 };

float* signal_new(size_t count) {
    float* samples = calloc(count + 1, sizeof *samples);
    if (!samples) {
        abort();
    }
    return samples;
}

static double decibels(double power) {
    return 10 * log10(fmax(power, 1e-30));
}

double signal_level_db(const float* samples, size_t count) {
    double energy = 0;
    for (size_t i = 0; i < count; ++i) {
        energy += (double)samples[i] * (double)samples[i];
    }
    return decibels(energy / (double)count);
}

double signal_snr_db(const float* clean, const float* other, size_t count) {
    double energy = 0;
    for (size_t i = 0; i < count; ++i) {
        const double error = (double)other[i] - (double)clean[i];
        energy += error * error;
    }
    // A NaN must fail a test, where fmax would hide it.
    return isnan(energy) ? energy
                         : signal_level_db(clean, count) - decibels(energy / (double)count);
}

static void set_level(float* samples, size_t count, double level_db) {
    const float gain = (float)pow(10, (level_db - signal_level_db(samples, count)) / 20);
    for (size_t i = 0; i < count; ++i) {
        samples[i] *= gain;
    }
}

static double between(TacetRandom* random, float low, float high) {
    return (double)tacet_random_between(random, low, high);
}

/// Runs a two-pole resonator over the samples, in place.
static void resonate(float* samples, size_t count, double cycles, double width) {
    const double radius = exp(-M_PI * width);
    const double feedback = 2 * radius * cos(2 * M_PI * cycles);
    double last = 0;
    double before = 0;
    for (size_t i = 0; i < count; ++i) {
        const double next = (double)samples[i] * (1 - feedback + radius * radius) +
                            feedback * last - radius * radius * before;
        before = last;
        last = next;
        samples[i] = (float)next;
    }
}

static void make_syllable(float* samples, size_t count, double rate_hz, TacetRandom* random) {
    static const float formant_hz[FORMANTS][2] = {{300, 800}, {900, 2200}, {2400, 3200}};
    const double pitch_hz = between(random, 100, 220);
    const double glide = between(random, -0.2F, 0.2F);
    double phase = 0;
    for (size_t i = 0; i < count; ++i) {
        const double place = (double)i / (double)count;
        phase = fmod(phase + pitch_hz * (1 + glide * place) / rate_hz, 1);
        samples[i] = (float)((phase - 0.5) * sin(M_PI * place));
    }
    for (size_t formant = 0; formant < FORMANTS; ++formant) {
        const double hz = between(random, formant_hz[formant][0], formant_hz[formant][1]);
        resonate(samples, count, hz / rate_hz, 120 / rate_hz);
    }
    set_level(samples, count, between(random, -28, -20));
}

float* signal_speech(size_t count, double rate_hz, uint64_t seed) {
    float* samples = signal_new(count);
    TacetRandom random = tacet_random_stream(seed, 1);
    for (size_t start = 0; start < count;) {
        const size_t length = (size_t)(between(&random, 0.12F, 0.3F) * rate_hz);
        make_syllable(samples + start, length < count - start ? length : count - start, rate_hz,
                      &random);
        const double pause = tacet_random_chance(&random, 0.25F) ? 0.4 : 0.03;
        start += length + (size_t)(pause * rate_hz);
    }
    return samples;
}

/// Reads one of alsa-utils' 16-bit mono files, and returns how many samples it gave.
static size_t read_phrase(const char* path, float* samples, size_t room) {
    FILE* file = fopen(path, "rb");
    if (!file || fseek(file, WAV_HEADER_BYTES, SEEK_SET) != 0) {
        abort();
    }
    size_t count = 0;
    for (uint8_t pair[2]; count < room && fread(pair, sizeof pair, 1, file) == 1; ++count) {
        samples[count] = (float)(int16_t)(pair[0] | pair[1] << 8U) / 32768;
    }
    fclose(file);
    return count;
}

float* signal_real_speech(size_t count) {
    glob_t phrases;
    if (glob("/usr/share/sounds/alsa/*_*.wav", 0, NULL, &phrases) != 0) {
        fputs("This needs the speech that alsa-utils puts in /usr/share/sounds/alsa.\n", stderr);
        abort();
    }
    float* samples = signal_new(count);
    for (size_t done = 0, phrase = 0; done < count; phrase = (phrase + 1) % phrases.gl_pathc) {
        done += read_phrase(phrases.gl_pathv[phrase], samples + done, count - done);
    }
    globfree(&phrases);
    return samples;
}

float* signal_noise(size_t count, double level_db, uint64_t seed) {
    float* samples = signal_new(count);
    TacetRandom random = tacet_random_stream(seed, 2);
    for (size_t i = 0; i < count; ++i) {
        samples[i] = tacet_random_normal(&random);
    }
    set_level(samples, count, level_db);
    return samples;
}

float* signal_with_noise(const float* clean, size_t count, double snr_db, uint64_t seed) {
    float* samples = signal_noise(count, signal_level_db(clean, count) - snr_db, seed);
    for (size_t i = 0; i < count; ++i) {
        samples[i] += clean[i];
    }
    return samples;
}
