/// `tacet learn`: saves the profile of a steady noise.
#include "audio/error.h"
#include "audio/inputs.h"
#include "audio/reader.h"
#include "audio/sink.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "commands.h"

#include <tacet/denoiser.h>

#include <stdio.h>

enum { BLOCK_FRAMES = 1024, MAX_SECONDS = 1000000 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TacetDenoiser, tacet_denoiser_free)

typedef struct {
    const char* noise_path;
    double from_s;
    double to_s;
} Request;

/// Reads up to `frames` frames for the denoiser to learn from.
static size_t feed(AudioReader* reader, TacetDenoiser* denoiser, size_t frames) {
    const unsigned channels = audio_reader_format(reader)->channels;
    double interleaved[BLOCK_FRAMES * TACET_MAX_CHANNELS];
    float blocks[TACET_MAX_CHANNELS][BLOCK_FRAMES];
    size_t done = 0;
    for (size_t count = 1; count > 0 && done < frames; done += count) {
        count = audio_reader_read(reader, interleaved, MIN(BLOCK_FRAMES, frames - done));
        for (size_t i = 0; i < count * channels; ++i) {
            blocks[i % channels][i / channels] = (float)interleaved[i];
        }
        tacet_denoiser_learn(denoiser, (const float*[]){blocks[0], blocks[1]}, count);
    }
    return done;
}

static bool learn(const Request* request, TacetProfileSet* profiles, GError** error) {
    const char* path = request->noise_path;
    g_autoptr(AudioReader) reader = audio_reader_open(path, error);
    if (!reader) {
        return false;
    }
    const AudioFormat* format = audio_reader_format(reader);
    if (format->channels > TACET_PROFILE_MAX_CHANNELS) {
        return audio_fail(error, path,
                          "%u channels, where a profile holds one or two; "
                          "'tacet file --learn' takes any number",
                          format->channels);
    }
    g_autoptr(TacetDenoiser) denoiser = NULL;
    const TacetStatus status =
        tacet_denoiser_new(&(TacetSetup){format->rate_hz, format->channels}, &denoiser);
    if (status != TACET_OK) {
        return audio_fail(error, path, "%s", tacet_status_text(status));
    }
    const size_t wanted = (size_t)((request->to_s - request->from_s) * format->rate_hz);
    audio_reader_skip_to(reader, (int64_t)(request->from_s * format->rate_hz));
    const size_t frames_read = feed(reader, denoiser, wanted);
    if (frames_read < wanted && !audio_reader_check(reader, error)) {
        return false;
    }
    if (!tacet_denoiser_finish_learning(denoiser, profiles)) {
        return audio_fail(error, path,
                          "a profile needs half a second of noise that is not "
                          "silent, and %.2f s were read",
                          (double)frames_read / format->rate_hz);
    }
    fprintf(stderr, "Learned from %.1f s of %s\n", (double)frames_read / format->rate_hz, path);
    return true;
}

static bool is_sound_file(const char* path) {
    g_autoptr(AudioReader) reader =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? audio_reader_open(path, NULL) : NULL;
    return reader || audio_container_of_name(path);
}

int command_learn(int argc, const char** argv) {
    Request request = {.to_s = MAX_SECONDS};
    bool force = false;
    const Option options[] = {
        {"from", 0, "SECONDS", "Where the noise starts [0]", .number = &request.from_s,
         .maximum = MAX_SECONDS},
        {"to", 0, "SECONDS", "Where it ends [the end]", .number = &request.to_s,
         .maximum = MAX_SECONDS},
        {"force", 'f', NULL, "Replace an existing profile", .flag = &force},
        {0},
    };
    const Usage usage = {"learn", "NOISE PROFILE",
                         "Saves the spectrum of a recording of steady noise alone, for --profile.\n"
                         "The profile then serves recordings at any sample rate.\n",
                         "  tacet learn room-tone.wav room.profile\n"
                         "  tacet learn --from 0.5 --to 3 side-a.flac deck.profile\n"
                         "  tacet file --model music --profile deck.profile tapes/ -o cleaned/\n",
                         options};
    const Words paths = options_parse(&usage, NULL, argc, argv);
    if (paths.count != 2) {
        return refuse_usage("give a recording of noise, then the profile to write");
    }
    if (request.to_s <= request.from_s) {
        return refuse_usage("--to must come after --from");
    }
    // Even with --force, a slip in the order of the two must not cost a recording.
    if (is_sound_file(paths.items[1])) {
        return refuse_usage("%s names a sound file; the profile to write comes second",
                            paths.items[1]);
    }
    request.noise_path = paths.items[0];
    inputs_add(request.noise_path);
    g_autoptr(GError) error = NULL;
    g_autoptr(Sink) file = sink_open(paths.items[1], force, &error);
    TacetProfileSet profiles = {0};
    if (file && learn(&request, &profiles, &error)) {
        sink_keep_as_private_as(file, request.noise_path);
        char text[TACET_PROFILE_MAX_TEXT];
        sink_write(file, text, tacet_profile_write(&profiles, text));
        sink_commit(file, &error);
    }
    return error ? fail("%s", error->message) : EXIT_DONE;
}
