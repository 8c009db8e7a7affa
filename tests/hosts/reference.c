// Usage: reference make FILE CHANNELS
//        reference compare INPUT EXPORT [PRESET PROFILE-TEXT]
// Makes the audio for a host to play, and checks the host's export against the engine's own output
// or, with no preset, against the input.
#include "support/signals.h"

#include <tacet/denoiser.h>
#include <tacet/preset.h>

#include <err.h>
#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = REAL_SPEECH_RATE, OPENING = 2 * RATE, FRAMES = OPENING + 11 * RATE };

static const double least_match_db = 100;

typedef struct {
    unsigned channels;
    float* samples[2];
} Audio;

/// Noise like a fan's, alone at first and then under speech.
static void make(const char* path, int channels) {
    SF_INFO info = {
        .samplerate = RATE, .channels = channels, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE* file = sf_open(path, SFM_WRITE, &info);
    if (!file) {
        errx(1, "%s: %s", path, sf_strerror(NULL));
    }
    float* speech = signal_real_speech(FRAMES - OPENING);
    float* noise = signal_noise(2 * FRAMES, -50, 1);
    float rumble[2] = {0};
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        float samples[2];
        for (size_t channel = 0; channel < 2; ++channel) {
            const float hiss = noise[2 * frame + channel];
            rumble[channel] = 0.96F * rumble[channel] + hiss;
            samples[channel] =
                hiss + rumble[channel] + (frame < OPENING ? 0 : speech[frame - OPENING]);
        }
        sf_writef_float(file, samples, 1);
    }
    sf_close(file);
    free(speech);
    free(noise);
}

/// Silence follows the samples, for a second.
static Audio read_audio(const char* path) {
    SF_INFO info = {0};
    SNDFILE* file = sf_open(path, SFM_READ, &info);
    if (!file || info.frames != FRAMES || info.channels > 2) {
        errx(1, "%s is missing, or has %ld frames for %d", path, (long)info.frames, FRAMES);
    }
    const Audio audio = {(unsigned)info.channels,
                         {signal_new(FRAMES + RATE), signal_new(FRAMES + RATE)}};
    float samples[2] = {0};
    for (size_t frame = 0; sf_readf_float(file, samples, 1) == 1; ++frame) {
        audio.samples[0][frame] = samples[0];
        audio.samples[1][frame] = samples[1];
    }
    sf_close(file);
    return audio;
}

static double match_db(const Audio* wanted, size_t delay, const Audio* found, size_t frames) {
    double worst = HUGE_VAL;
    for (unsigned channel = 0; channel < wanted->channels; ++channel) {
        worst = fmin(worst, signal_snr_db(wanted->samples[channel] + delay, found->samples[channel],
                                          frames));
    }
    return worst;
}

static TacetDenoiser* new_engine(unsigned channels, const char* preset_name, const char* profile) {
    TacetDenoiser* engine = NULL;
    TacetPreset preset;
    TacetProfileSet profiles;
    TacetTextError error;
    if (!tacet_preset_builtin(preset_name, &preset) ||
        tacet_profile_parse(profile, strlen(profile), &profiles, &error) != TACET_OK ||
        tacet_denoiser_new(&(TacetSetup){.rate_hz = RATE, .channels = channels}, &engine) !=
            TACET_OK) {
        errx(1, "the preset or the profile is no good");
    }
    tacet_denoiser_set_all(engine, &preset.controls);
    for (unsigned channel = 0; channel < channels; ++channel) {
        tacet_denoiser_set_profile(engine, channel, &profiles.channels[channel]);
    }
    return engine;
}

/// Cleans the audio in place, and returns its delay.
static size_t clean(const Audio* audio, const char* preset_name, const char* profile) {
    TacetDenoiser* engine = new_engine(audio->channels, preset_name, profile);
    const size_t latency = tacet_denoiser_latency(engine);
    tacet_denoiser_process(engine, (const float* const*)audio->samples, audio->samples,
                           FRAMES + latency);
    tacet_denoiser_free(engine);
    return latency;
}

int main(int argc, char** argv) {
    if (argc == 4 && strcmp(argv[1], "make") == 0) {
        make(argv[2], strcmp(argv[3], "1") == 0 ? 1 : 2);
        return 0;
    }
    if ((argc != 4 && argc != 6) || strcmp(argv[1], "compare") != 0) {
        errx(2, "wrong usage");
    }
    const Audio input = read_audio(argv[2]);
    const Audio exported = read_audio(argv[3]);
    const size_t delay = argc == 6 ? clean(&input, argv[4], argv[5]) : 0;
    const double match = match_db(&input, delay, &exported, FRAMES);
    printf("%s differs from the %s by %.1f dB\n", argv[3], argc == 6 ? "engine's output" : "input",
           -match);
    for (unsigned channel = 0; channel < 2; ++channel) {
        free(input.samples[channel]);
        free(exported.samples[channel]);
    }
    return match >= least_match_db ? 0 : 1;
}
