/// Times the library beside SpeexDSP and WebRTC. Arguments pick the rows whose names contain them.
#include "deadlines.h"
#include "peers.h"
#include "support/signals.h"
#include "timing.h"

#include <tacet/denoiser.h>

#include <math.h>
#include <soxr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/// The same speech comes once at each of five SNRs.
enum { PARTS = 5, SECONDS = 5 * PARTS, FRAMES = SECONDS * PEER_RATE, ROUNDS = 7 };

/// How a row differs from mono at the defaults, at 48 kHz, 0 to 20 dB SNR and blocks of 256.
typedef struct {
    const char* name;
    const char* settings; ///< Pairs such as "model deep economy 0".
    TacetCpu cpu;
    bool stereo;
    size_t rate_hz;
    size_t block;
    double more_snr_db;
    size_t clip_ms; ///< If set, each clip this long gets a new denoiser, which is timed too.
    float (*spoil)(float sample);
} Case;

static float silenced(float sample) {
    return 0 * sample;
}

static float made_denormal(float sample) {
    return 1e-38F * sample;
}

static float made_faint(float sample) {
    return 1e-8F * sample;
}

static float peaks_made_nan(float sample) {
    return fabsf(sample) > 0.05F ? NAN : sample;
}

static float clipped_on_dc(float sample) {
    return fminf(fmaxf(0.5F + 30 * sample, -1), 1);
}

static const Case cases[] = {
    {"speed-voice-avx2", "model voice", TACET_CPU_AVX2},
    {"speed-voice-avx512", "model voice", TACET_CPU_AVX512},
    {"speed-voice-baseline", "model voice", TACET_CPU_BASELINE},
    {"speed-deep-avx2", "model deep", TACET_CPU_AVX2},
    {"speed-deep-avx512", "model deep", TACET_CPU_AVX512},
    {"speed-deep-baseline", "model deep", TACET_CPU_BASELINE},
    {"speed-fine-avx2", "model fine", TACET_CPU_AVX2},
    {"speed-fine-avx512", "model fine", TACET_CPU_AVX512},
    {"speed-fine-baseline", "model fine", TACET_CPU_BASELINE},
    {"whole-voice", "model voice economy 0"},
    {"whole-deep", "economy 0"},
    {"whole-fine", "model fine economy 0"},
    {"whole-music", "model music economy 0"},
    {"default"},
    {"music", "model music"},
    {"economy-100", "economy 100"},
    {"snr-20-to-40", .more_snr_db = 20},
    {"gate-listen", "gate 20 listen on"},
    {"learning", "learn on"},
    {"guard-off", "guard off"},
    {"guard-coded", "guard coded"},
    {"guard-faults", "fault_rate 0.01"},
    {"stereo-linked", .stereo = true},
    {"stereo-unlinked", "link off", .stereo = true},
    {"rate-8000", .rate_hz = 8000},
    {"rate-16000", .rate_hz = 16000},
    {"rate-22050", .rate_hz = 22050},
    {"rate-32000", .rate_hz = 32000},
    {"rate-44100", .rate_hz = 44100},
    {"rate-88200", .rate_hz = 88200},
    {"rate-96000", .rate_hz = 96000},
    {"rate-192000", .rate_hz = 192000},
    {"block-1", .block = 1},
    {"block-16", .block = 16},
    {"block-64", .block = 64},
    {"block-441", .block = 441},
    {"block-8192", .block = 8192},
    {"clips-of-1s", .clip_ms = 1000},
    {"input-silent", .spoil = silenced},
    {"input-denormal", .spoil = made_denormal},
    {"input-faint", .spoil = made_faint},
    {"input-nan", .spoil = peaks_made_nan},
    {"input-clipped", .spoil = clipped_on_dc},
};

typedef struct {
    TacetSetup setup;
    TacetControls controls;
    TacetDenoiser* denoiser;
    size_t frames;
    size_t clip_frames;
    size_t block;
    float* in[TACET_MAX_CHANNELS];
    float* out[TACET_MAX_CHANNELS];
} TacetRun;

typedef struct {
    const Peer* peer;
    void* state;
    const void* samples;
    size_t sample_size;
} PeerRun;

static void run_peer(void* context) {
    const PeerRun* run = context;
    const size_t bytes = run->peer->block_frames * run->sample_size;
    float block[PEER_RATE / 100];
    for (size_t at = 0; at + bytes <= FRAMES * run->sample_size; at += bytes) {
        memcpy(block, (const char*)run->samples + at, bytes);
        run->peer->process(run->state, block);
    }
}

static bool renew(TacetRun* run) {
    tacet_denoiser_free(run->denoiser);
    if (tacet_denoiser_new(&run->setup, &run->denoiser) != TACET_OK) {
        return false;
    }
    tacet_denoiser_set_all(run->denoiser, &run->controls);
    return true;
}

static void process(const TacetRun* run, size_t from, size_t to) {
    for (size_t at = from; at < to; at += run->block) {
        tacet_denoiser_process(run->denoiser, (const float*[]){run->in[0] + at, run->in[1] + at},
                               run->out, MIN(run->block, to - at));
    }
}

static void run_tacet(void* context) {
    TacetRun* run = context;
    if (!run->clip_frames) {
        process(run, 0, run->frames);
        return;
    }
    for (size_t at = 0; at < run->frames && renew(run); at += run->clip_frames) {
        process(run, at, MIN(at + run->clip_frames, run->frames));
    }
}

static double mean_connections(const TacetRun* run) {
    enum { READINGS = 100 };
    double sum = 0;
    for (size_t part = 0; part < READINGS; ++part) {
        process(run, run->frames * part / READINGS, run->frames * (part + 1) / READINGS);
        sum += (double)tacet_denoiser_meter(run->denoiser, TACET_METER_CONNECTIONS);
    }
    return sum / READINGS;
}

static TacetControls parse_settings(const char* settings) {
    TacetControls controls = tacet_controls_default();
    char key[32];
    char value[32];
    for (int used = 0; settings && sscanf(settings, "%31s %31s%n", key, value, &used) == 2;
         settings += used) {
        TacetControl control = 0;
        while (strcmp(tacet_control_info(control)->symbol, key) != 0) {
            ++control;
        }
        TacetTextError error;
        if (tacet_value_parse(tacet_control_info(control), value, &controls.values[control],
                              &error)) {
            abort();
        }
    }
    return controls;
}

static float* make_noisy(double least_snr_db, uint64_t seed) {
    enum { PART = FRAMES / PARTS };
    float* speech = signal_real_speech(PART);
    float* noisy = signal_new(FRAMES);
    for (size_t part = 0; part < PARTS; ++part) {
        float* mixed =
            signal_with_noise(speech, PART, least_snr_db + 5 * (double)part, seed * PARTS + part);
        memcpy(noisy + part * PART, mixed, PART * sizeof *mixed);
        free(mixed);
    }
    free(speech);
    return noisy;
}

static float* make_input(double least_snr_db, size_t rate_hz, uint64_t seed) {
    float* noisy = make_noisy(least_snr_db, seed);
    float* input = signal_new(SECONDS * rate_hz);
    soxr_oneshot(PEER_RATE, (double)rate_hz, 1, noisy, FRAMES, NULL, input, SECONDS * rate_hz, NULL,
                 NULL, NULL, NULL);
    free(noisy);
    return input;
}

static void time_case(const Case* row, PeerRun* peers) {
    const size_t rate_hz = row->rate_hz ? row->rate_hz : PEER_RATE;
    TacetRun run = {.setup = {(double)rate_hz, row->stereo ? 2 : 1, .cpu = row->cpu},
                    .controls = parse_settings(row->settings),
                    .frames = SECONDS * rate_hz,
                    .clip_frames = row->clip_ms * rate_hz / 1000,
                    .block = row->block ? row->block : 256};
    if (!renew(&run)) {
        printf("%-20s not on this processor\n", row->name);
        return;
    }
    for (unsigned channel = 0; channel < TACET_MAX_CHANNELS; ++channel) {
        run.in[channel] = make_input(row->more_snr_db, rate_hz, channel);
        for (size_t i = 0; row->spoil && i < run.frames; ++i) {
            run.in[channel][i] = row->spoil(run.in[channel][i]);
        }
        run.out[channel] = signal_new(run.block);
    }
    Job jobs[] = {{run_tacet, &run}, {run_peer, &peers[0]}, {run_peer, &peers[1]}};
    time_jobs(jobs, sizeof jobs / sizeof *jobs, ROUNDS, 1);
    const double seconds = jobs[0].seconds / run.setup.channels;
    printf("%-20s %8.3f %9.2f %10.0f%% %9.3f %5.2fx %8.3f %5.2fx\n", row->name,
           1e3 * seconds / SECONDS, 1e9 * seconds / (double)run.frames, mean_connections(&run),
           1e3 * jobs[1].seconds / SECONDS, jobs[1].seconds / seconds,
           1e3 * jobs[2].seconds / SECONDS, jobs[2].seconds / seconds);
    fflush(stdout);
    tacet_denoiser_free(run.denoiser);
    for (unsigned channel = 0; channel < TACET_MAX_CHANNELS; ++channel) {
        free(run.in[channel]);
        free(run.out[channel]);
    }
}

int main(int argc __attribute__((unused)), char** argv) {
    float* noisy = make_noisy(0, 0);
    static int16_t whole[FRAMES];
    for (size_t i = 0; i < FRAMES; ++i) {
        whole[i] = (int16_t)lrintf(32767 * noisy[i]);
    }
    PeerRun peers[] = {{&peer_speexdsp, peer_speexdsp.create(), whole, sizeof *whole},
                       {&peer_webrtc, peer_webrtc.create(), noisy, sizeof *noisy}};
    puts("CPU time for each channel. The peers always run mono at 48 kHz.\n"
         "                         ms/s ns/sample connections  SpeexDSP ms/s    WebRTC ms/s");
    for (size_t row = 0; row < sizeof cases / sizeof *cases; ++row) {
        if (is_picked(cases[row].name, argv + 1)) {
            time_case(&cases[row], peers);
        }
    }
    peer_speexdsp.destroy(peers[0].state);
    peer_webrtc.destroy(peers[1].state);
    print_deadlines(noisy, FRAMES, argv + 1);
    free(noisy);
    return 0;
}
