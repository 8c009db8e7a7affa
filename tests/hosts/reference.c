// Usage: reference make FILE CHANNELS
//        reference compare WANTED FOUND FIRST LAST LAG
// Makes the audio for a host to play, or prints by how many dB WANTED stands above its difference
// from FOUND, between two frames and in the worse channel. FOUND is LAG frames late.
#include "support/signals.h"

#include <err.h>
#include <math.h>
#include <sndfile.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = REAL_SPEECH_RATE, OPENING = 2 * RATE, FRAMES = OPENING + 11 * RATE };

typedef struct {
    unsigned channels;
    float* samples[2];
} Audio;

/// Noise like a fan's, alone at first and then under speech.
static void make(const char* path, bool stereo) {
    const size_t channels = stereo ? 2 : 1;
    SF_INFO info = {
        .samplerate = RATE, .channels = (int)channels, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE* file = sf_open(path, SFM_WRITE, &info);
    if (!file) {
        errx(1, "%s: %s", path, sf_strerror(NULL));
    }
    float* speech = signal_real_speech(FRAMES - OPENING);
    float* noise = signal_noise(2 * FRAMES, -50, 1);
    float* samples = signal_new(channels * FRAMES);
    float rumble[2] = {0};
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        for (size_t channel = 0; channel < channels; ++channel) {
            const float hiss = noise[2 * frame + channel];
            rumble[channel] = 0.96F * rumble[channel] + hiss;
            samples[channels * frame + channel] =
                hiss + rumble[channel] + (frame < OPENING ? 0 : speech[frame - OPENING]);
        }
    }
    sf_writef_float(file, samples, FRAMES);
    free(samples);
    sf_close(file);
    free(speech);
    free(noise);
}

/// Silence follows the samples, for a second.
static Audio read_audio(const char* path) {
    SF_INFO info = {0};
    SNDFILE* file = sf_open(path, SFM_READ, &info);
    if (!file || info.frames < FRAMES || info.frames > FRAMES + RATE || info.channels > 2) {
        errx(1, "%s is missing, or has %ld frames for %d", path, (long)info.frames, FRAMES);
    }
    const Audio audio = {(unsigned)info.channels,
                         {signal_new(FRAMES + RATE), signal_new(FRAMES + RATE)}};
    float* samples = signal_new(2 * (FRAMES + RATE));
    const size_t frames = (size_t)sf_readf_float(file, samples, info.frames);
    for (size_t frame = 0; frame < frames; ++frame) {
        audio.samples[0][frame] = samples[audio.channels * frame];
        audio.samples[1][frame] = audio.channels == 2 ? samples[2 * frame + 1] : 0;
    }
    free(samples);
    sf_close(file);
    return audio;
}

int main(int argc, char** argv) {
    if (argc == 4 && strcmp(argv[1], "make") == 0) {
        make(argv[2], strcmp(argv[3], "2") == 0);
        return 0;
    }
    if (argc != 7 || strcmp(argv[1], "compare") != 0) {
        errx(2, "wrong usage");
    }
    const Audio wanted = read_audio(argv[2]);
    const Audio found = read_audio(argv[3]);
    const size_t first = strtoul(argv[4], NULL, 10);
    const size_t frames = strtoul(argv[5], NULL, 10) - first;
    const size_t lag = strtoul(argv[6], NULL, 10);
    double worst = HUGE_VAL;
    for (unsigned channel = 0; channel < 2; ++channel) {
        if (channel < wanted.channels) {
            worst = fmin(worst, signal_snr_db(wanted.samples[channel] + first,
                                              found.samples[channel] + first + lag, frames));
        }
        free(wanted.samples[channel]);
        free(found.samples[channel]);
    }
    printf("%.1f\n", worst);
    return 0;
}
