/// `tacet eval`: scores the denoiser on recordings whose clean originals are known.
#include "audio/clip.h"
#include "audio/error.h"
#include "audio/listing.h"
#include "cli/messages.h"
#include "cli/settings.h"
#include "commands.h"
#include "measure/trial.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { MSE_IN, MSE_OUT, SI_SDR_IN, SI_SDR_OUT, CONNECTIONS, CPU, COLUMNS };

typedef struct {
    double sums[COLUMNS];
    unsigned count;
} Totals;

static void print_row(const double* sums, unsigned count, const char* name) {
    for (unsigned column = 0; column < COLUMNS; ++column) {
        printf("%11.*f ", column == CPU ? 3 : 2, sums[column] / count);
    }
    printf(" %s\n", name);
}

static void add_row(Totals* totals, const Trial* trial, const char* name) {
    const double row[COLUMNS] = {comparison_error_db(&trial->before),
                                 comparison_error_db(&trial->after),
                                 comparison_si_sdr_db(&trial->before),
                                 comparison_si_sdr_db(&trial->after),
                                 trial->connections,
                                 1000 * trial->cpu};
    if (totals->count++ == 0) {
        puts("     MSE in     MSE out   SI-SDR in  SI-SDR out connections         CPU\n"
             "         dB          dB          dB          dB           %        ms/s");
    }
    print_row(row, 1, name);
    for (unsigned column = 0; column < COLUMNS; ++column) {
        totals->sums[column] += row[column];
    }
}

/// Returns the clip's channels one after another, and points `channels` at them.
static float* separate(const AudioClip* clip, const float** channels) {
    float* samples = g_new(float, clip->frames * clip->channels);
    for (unsigned channel = 0; channel < clip->channels; ++channel) {
        channels[channel] = samples + channel * clip->frames;
        for (size_t frame = 0; frame < clip->frames; ++frame) {
            samples[channel * clip->frames + frame] =
                clip->samples[frame * clip->channels + channel];
        }
    }
    return samples;
}

static bool score(const Settings* settings, const char* clean_path, const char* noisy_path,
                  Totals* totals, GError** error) {
    g_autoptr(AudioClip) clean = audio_clip_load(clean_path, 0, false, error);
    g_autoptr(AudioClip) noisy = clean ? audio_clip_load(noisy_path, 0, false, error) : NULL;
    if (!noisy) {
        return false;
    }
    if (clean->frames != noisy->frames || clean->channels != noisy->channels ||
        clean->rate_hz != noisy->rate_hz) {
        return audio_fail(error, noisy_path,
                          "%zu frames of %u at %d Hz, but %s has %zu of %u at %d Hz", noisy->frames,
                          noisy->channels, noisy->rate_hz, clean_path, clean->frames,
                          clean->channels, clean->rate_hz);
    }
    const TacetSetup setup = settings_setup(settings, noisy->rate_hz, noisy->channels);
    TacetDenoiser* denoiser = NULL;
    const TacetStatus status = settings_new_denoiser(settings, &setup, &denoiser);
    if (status != TACET_OK) {
        return audio_fail(error, noisy_path, "%s", tacet_status_text(status));
    }
    TrialAudio audio = {noisy->channels, noisy->frames, noisy->rate_hz};
    float* clean_samples = separate(clean, audio.clean);
    float* noisy_samples = separate(noisy, audio.noisy);
    const Trial trial = trial_run(denoiser, &audio);
    g_free(clean_samples);
    g_free(noisy_samples);
    tacet_denoiser_free(denoiser);
    if (trial.before.clean <= 0) {
        return audio_fail(error, clean_path, "silent, so there is nothing to measure against");
    }
    add_row(totals, &trial, noisy_path);
    return true;
}

/// Returns what two files of a pair share: the path within the folder, less its extension.
static char* pair_name(const char* folder, const char* path) {
    const char* within = path + strlen(folder);
    within += strspn(within, "/");
    const char* dot = strrchr(within, '.');
    return dot ? g_strndup(within, (size_t)(dot - within)) : g_strdup(within);
}

static GHashTable* index_folder(const char* folder, GError** error) {
    g_autoptr(GPtrArray) files = audio_list((const char*[]){folder, NULL}, error);
    if (!files) {
        return NULL;
    }
    g_autoptr(GHashTable) index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (unsigned file = 0; file < files->len; ++file) {
        const char* path = files->pdata[file];
        if (!g_hash_table_insert(index, pair_name(folder, path), g_strdup(path))) {
            audio_fail(error, path, "another file there differs from it only in its extension");
            return NULL;
        }
    }
    return g_steal_pointer(&index);
}

/// Goes on past a bad pair, and returns the exit status.
static int score_all(const Settings* settings, const char* clean_root, const char* noisy_root) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) originals = index_folder(clean_root, &error);
    g_autoptr(GPtrArray) files =
        originals ? audio_list((const char*[]){noisy_root, NULL}, &error) : NULL;
    if (!files) {
        return fail("%s", error->message);
    }
    int status = files->len > 0 ? EXIT_DONE : fail("%s: no sound files there", noisy_root);
    Totals totals = {0};
    for (unsigned file = 0; file < files->len; ++file) {
        const char* noisy_path = files->pdata[file];
        g_autofree char* name = pair_name(noisy_root, noisy_path);
        const char* clean_path = g_hash_table_lookup(originals, name);
        if (!clean_path) {
            status = fail("%s: %s has no file of that name", noisy_path, clean_root);
        } else if (!score(settings, clean_path, noisy_path, &totals, &error)) {
            status = fail("%s", error->message);
            g_clear_error(&error);
        }
    }
    if (totals.count > 1) {
        g_autofree char* label = g_strdup_printf("mean of %u", totals.count);
        print_row(totals.sums, totals.count, label);
    }
    return status;
}

int command_eval(int argc, const char** argv) {
    static const Usage usage = {
        "eval", "CLEAN NOISY",
        "Cleans NOISY as the plugin would, and compares it with CLEAN before and after.\n"
        "They are two files, or two folders whose files pair up by name. MSE is the mean\n"
        "squared error over the clean power, so lower is better; higher SI-SDR is better.\n",
        "  tacet eval clean.wav noisy.wav\n"
        "  tacet eval --weights mine.model --economy 0 test/clean test/noisy\n"};
    Settings settings;
    const Words paths = settings_parse(&usage, argc, argv, &settings);
    if (paths.count != 2) {
        return refuse_usage("give the clean recording or folder, then the noisy one");
    }
    for (size_t path = 0; path < paths.count; ++path) {
        if (access(paths.items[path], F_OK) != 0) {
            return fail("%s: %s", paths.items[path], g_strerror(errno));
        }
    }
    if (g_file_test(paths.items[0], G_FILE_TEST_IS_DIR) !=
        g_file_test(paths.items[1], G_FILE_TEST_IS_DIR)) {
        return refuse_usage("give two files or two folders, not one of each");
    }
    return score_all(&settings, paths.items[0], paths.items[1]);
}
