/// `tacet demo`: adds made-up noise to real speech, cleans it, and leaves the files to listen to.
#include "audio/clip.h"
#include "audio/error.h"
#include "audio/writer.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "commands.h"
#include "measure/trial.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { RATE = 48000, LEAD_FRAMES = RATE, GAP_FRAMES = RATE / 4, HUM_HARMONICS = 8 };
enum { ORIGINAL, NOISY, CLEANED, PICTURE, FILES };

static const double snr_db = 5; // Over the whole recording.
static const double swell_db = 25;

static GArray* load_speech(GError** error) {
    static const char* const phrases[] = {"Front_Left", "Front_Center", "Front_Right", "Side_Right",
                                          "Rear_Right", "Rear_Center",  "Rear_Left",   "Side_Left"};
    g_autoptr(GArray) speech = g_array_new(false, true, sizeof(float));
    g_array_set_size(speech, LEAD_FRAMES);
    for (size_t phrase = 0; phrase < G_N_ELEMENTS(phrases); ++phrase) {
        g_autofree char* path = g_strdup_printf("/usr/share/sounds/alsa/%s.wav", phrases[phrase]);
        g_autoptr(AudioClip) clip = audio_clip_load(path, RATE, true, error);
        if (!clip) {
            g_prefix_error(error, "the demo needs the speech that alsa-utils installs: ");
            return NULL;
        }
        g_array_append_vals(speech, clip->samples, (unsigned)clip->frames);
        g_array_set_size(speech, speech->len + GAP_FRAMES);
    }
    return g_steal_pointer(&speech);
}

/// The noise's gain at this share of the recording: low at first, full from 0.3 to 0.55, and then
/// low again, so that the picture shows the connections following the SNR.
static double swell(double position) {
    const double rise = fmin((position - 0.25) / 0.05, (0.65 - position) / 0.1);
    return pow(10, swell_db / 20 * (CLAMP(rise, 0, 1) - 1));
}

/// A fan's rumble and hiss, which swell and die down, and mains hum.
static void make_noise(float* samples, size_t frames) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double rumble = 0;
    for (size_t frame = 0; frame < frames; ++frame) {
        rumble = 0.95 * rumble + 0.3 * g_rand_double_range(random, -1, 1);
        const double fan = rumble + 0.6 * g_rand_double_range(random, -1, 1);
        double sum = fan * swell((double)frame / (double)frames);
        for (int harmonic = 1; harmonic <= HUM_HARMONICS; ++harmonic) {
            sum += 0.02 / harmonic * sin(2 * G_PI * 50 * harmonic * (double)frame / RATE);
        }
        samples[frame] = (float)sum;
    }
}

static bool save(const char* path, const float* samples, size_t frames, bool force,
                 GError** error) {
    const AudioFormat format = {RATE, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_16, (int64_t)frames};
    g_autoptr(AudioWriter) writer = audio_writer_open(path, &format, force, error);
    return writer && audio_writer_write_float(writer, samples, frames, error) &&
           audio_writer_finish(writer, error);
}

static int report(const TrialAudio* audio, char* const* paths) {
    g_autoptr(GError) error = NULL;
    g_autoptr(AudioClip) cleaned = audio_clip_load(paths[CLEANED], RATE, true, &error);
    if (!cleaned) {
        return fail("%s", error->message);
    }
    TacetDenoiser* denoiser = NULL;
    const TacetStatus status = tacet_denoiser_new(&(TacetSetup){RATE, 1}, &denoiser);
    if (status != TACET_OK) {
        return fail("%s", tacet_status_text(status));
    }
    const Trial timed = trial_run(denoiser, audio);
    Comparison after = {0};
    comparison_add(&after, audio->clean[0], cleaned->samples, MIN(audio->frames, cleaned->frames));
    printf("SNR before  %.1f dB\nSNR after   %.1f dB\n", -comparison_error_db(&timed.before),
           -comparison_error_db(&after));
    printf("Speed       %.0f times real time on one core, with %.0f%% of the connections\n",
           1 / timed.cpu, timed.connections);
    printf("Latency     %.1f ms\n\n", 1000.0 * (double)tacet_denoiser_latency(denoiser) / RATE);
    printf("Listen to %s, %s and %s, and see %s\n", paths[NOISY], paths[CLEANED], paths[ORIGINAL],
           paths[PICTURE]);
    tacet_denoiser_free(denoiser);
    return EXIT_DONE;
}

static int run_demo(char* const* paths, bool force) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) speech = load_speech(&error);
    if (!speech) {
        return fail("%s", error->message);
    }
    g_autofree float* noisy = g_new(float, speech->len);
    const TrialAudio audio = {1, speech->len, RATE, {&g_array_index(speech, float, 0)}, {noisy}};
    make_noise(noisy, audio.frames);
    mix_at_snr(audio.clean[0], noisy, snr_db, noisy, audio.frames);
    if (!save(paths[ORIGINAL], audio.clean[0], audio.frames, force, &error) ||
        !save(paths[NOISY], noisy, audio.frames, force, &error)) {
        return fail("%s", error->message);
    }
    // As a stream, so that the sound is that of the model whose speed and latency are reported.
    const char* words[] = {"--force", "--stream",   "--plot",       paths[PICTURE],
                           "--",      paths[NOISY], paths[CLEANED], NULL};
    const int skipped = force ? 0 : 1;
    const int status = command_file((int)G_N_ELEMENTS(words) - 1 - skipped, words + skipped);
    return status == EXIT_DONE ? report(&audio, paths) : status;
}

int command_demo(int argc, const char** argv) {
    const char* folder = "demo";
    bool force = false;
    const Option options[] = {
        {"output", 'o', "DIR", "Where to leave the files [demo]", .text = &folder},
        {"force", 'f', NULL, "Replace the files of an earlier demo", .flag = &force},
        {0},
    };
    const Usage usage = {
        "demo", NULL,
        "Adds hum and a fan that comes and goes to the speech that alsa-utils installs,\n"
        "cleans it as the plugin would, and leaves the recordings and a picture of them.\n",
        "  tacet demo\n  tacet demo --force -o /tmp/demo\n", options};
    options_parse(&usage, NULL, argc, argv);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return fail("%s: %s", folder, g_strerror(errno));
    }
    static const char* const names[FILES] = {"original.wav", "noisy.wav", "cleaned.wav",
                                             "picture.png"};
    char* paths[FILES];
    for (size_t file = 0; file < FILES; ++file) {
        paths[file] = keep_until_exit(g_build_filename(folder, names[file], NULL));
    }
    return run_demo(paths, force);
}
